package io.gridspan.agents.cli;

import io.gridspan.agents.doctor.Doctor;
import io.gridspan.agents.doctor.Report;
import io.gridspan.agents.doctor.Role;
import io.gridspan.agents.host.SiteEnvironment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan doctor}. */
@Command(
    name = "doctor",
    description = "Says what this machine lacks, and how to get it. It installs nothing.",
    footer = "The status is 0 if the named roles are ready; without any, if 'run' is.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Parameters(
      paramLabel = "ROLE",
      completionCandidates = RoleNames.class,
      description = "Of ${COMPLETION-CANDIDATES}; all by default.")
  private List<String> named = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    List<Role> needed =
        named.isEmpty() ? List.of(Role.RUN) : named.stream().map(this::role).toList();
    Set<Role> shown = named.isEmpty() ? EnumSet.allOf(Role.class) : EnumSet.copyOf(needed);
    Report report = Doctor.examine(shown, SiteEnvironment.inherited());
    spec.commandLine().getOut().println(json ? report.json() : report.text());
    return needed.stream().allMatch(report::isReady) ? 0 : 1;
  }

  private Role role(String name) {
    try {
      return Role.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new ParameterException(
          spec.commandLine(),
          "there is no role '" + name + "'; try " + String.join(", ", new RoleNames()));
    }
  }

  static final class RoleNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Role.values()).map(Role::id).iterator();
    }
  }
}

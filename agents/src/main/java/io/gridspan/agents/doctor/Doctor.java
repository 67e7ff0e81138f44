package io.gridspan.agents.doctor;

import static io.gridspan.agents.doctor.Role.AGENT;
import static io.gridspan.agents.doctor.Role.PORTABLE;
import static io.gridspan.agents.doctor.Role.PORTAL;
import static io.gridspan.agents.doctor.Role.RUN;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which checks there are, in their order, and which roles need each. */
public final class Doctor {
  private final Set<Role> roles;
  private final Report report;

  private interface Check {
    List<Finding> run() throws IOException, InterruptedException;
  }

  private Doctor(Set<Role> roles) {
    this.roles = roles;
    report = new Report(roles);
  }

  public static Report examine(Set<Role> roles, Map<String, String> environment)
      throws InterruptedException {
    Doctor doctor = new Doctor(roles);
    doctor.checkAll(new SiteEnvironment(environment, environment, ""));
    return doctor.report;
  }

  private void checkAll(SiteEnvironment site) throws InterruptedException {
    Map<String, String> environment = site.variables();
    Path cache = Folders.cache(environment);
    Tools tools = new Tools(site);
    check("java", () -> List.of(Platform.java()), Role.values());
    check("native", () -> List.of(Platform.nativeLibraries()), RUN, AGENT);
    check("cache", () -> List.of(Places.cache(cache)), RUN, AGENT);
    check("temporary", () -> List.of(Places.temporary()), Role.values());
    check("mpi", () -> new MpiTrial(site, cache).run(), RUN, AGENT);
    check("limits", () -> List.of(Platform.limits()), RUN, PORTAL, AGENT);
    check("setsid", () -> List.of(tools.setsid()), PORTAL, AGENT);
    check("languages", () -> List.of(tools.languages()), AGENT);
    check("agent-dir", () -> List.of(Places.agent(Folders.agent(environment))), AGENT);
    check("bubblewrap", () -> List.of(tools.bubblewrap()), AGENT, PORTABLE);
    check("slurm", () -> List.of(tools.slurm()), AGENT);
    check("postgresql", () -> List.of(tools.postgres()), PORTAL);
    check("data-dir", () -> List.of(Places.portal(Folders.portal(environment))), PORTAL);
    check("webassembly", () -> List.of(tools.webAssembly()), PORTABLE);
  }

  private void check(String name, Check check, Role... needers) throws InterruptedException {
    List<Role> concerned = List.of(needers);
    if (Collections.disjoint(roles, concerned)) {
      return;
    }
    try {
      check.run().forEach(finding -> report.add(finding, concerned));
    } catch (IOException e) {
      report.add(
          Finding.missing(name, "it could not be tried: " + e, "see the lines above"), concerned);
    }
  }
}

package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.agents.host.CallerEnvironment;
import io.gridspan.agents.probe.Probe;
import io.gridspan.agents.probe.ProbeFile;
import io.gridspan.agents.probe.ProbeText;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.probe.ProbeProgram;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code gridspan probe}. */
@Command(
    name = "probe",
    description = "Checks the sites and the way between them hop by hop, and measures them.",
    customSynopsis = "gridspan probe --site NAME:RANKS[:MPI][@HOST:PORT]... [OPTION...]",
    defaultValueProvider = ProbeCommand.ShortWait.class)
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class ProbeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print the result as JSON, in place of tables.")
  private boolean json;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also write it there as JSON, which 'gridspan predict' reads.")
  private @Nullable Path out;

  @Option(
      names = "--seconds",
      paramLabel = "SECONDS",
      description =
          "The time for measuring a wide area (default: "
              + ProbeProgram.DEFAULT_SECONDS
              + "). Fast paths take a part of it. The first site's value counts.")
  private @Nullable Integer seconds;

  @Option(
      names = "--quick",
      description = "The same as --seconds " + ProbeProgram.QUICK_SECONDS + ".")
  private boolean quick;

  @Mixin private GridOptions grid;

  private volatile int interruptedStatus;

  @Override
  public Integer call() throws InterruptedException {
    Probe probe = prepare();
    Console console = Console.standard();
    ProbeResult result = probe.take(console.err(), this::passOnSignals);
    if (interruptedStatus != 0) {
      console.say("the probe was interrupted");
      return interruptedStatus;
    }
    PrintWriter printed = spec.commandLine().getOut();
    printed.print(json ? ProbeFile.json(result) : ProbeText.of(result));
    printed.flush();
    List<Hop> failed = result.hops().stream().filter(hop -> !hop.ok()).toList();
    failed.forEach(hop -> console.say("the hop '" + hop.title() + "' has failed: " + hop.detail()));
    try {
      // A failure must not replace a result that took a minute to get.
      if (out != null && failed.isEmpty()) {
        ProbeFile.write(result, out);
      }
    } catch (IOException e) {
      console.say(String.valueOf(e.getMessage()));
      return 1;
    }
    return failed.isEmpty() && !printed.checkError() ? 0 : 1;
  }

  private Probe prepare() {
    try {
      require(!quick || seconds == null, "give --quick or --seconds, not both");
      int usual = quick ? ProbeProgram.QUICK_SECONDS : ProbeProgram.DEFAULT_SECONDS;
      Probe probe =
          new Probe(
              RunOptions.of(grid, Probe.STAND_IN)
                  .toRequest(
                      Path.of("").toAbsolutePath(), CallerEnvironment.restore(System.getenv())),
              Objects.requireNonNullElse(seconds, usual));
      if (out != null) {
        ProbeFile.checkWritable(out);
      }
      return probe;
    } catch (IllegalArgumentException | IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
  }

  private void passOnSignals(Run job) {
    Interrupts.handle(
        (status, cause) -> {
          interruptedStatus = status;
          job.interrupt(status, cause);
        });
  }

  /** A site that does not come is a finding, which should not take five minutes. */
  static final class ShortWait implements IDefaultValueProvider {
    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
      boolean isWait =
          argument instanceof OptionSpec option && option.longestName().equals("--wait");
      return isWait ? "60s" : null;
    }
  }
}

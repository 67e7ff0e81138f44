package io.gridspan.agents.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.client.Terminal;
import io.gridspan.agents.worker.Invitation;
import io.gridspan.agents.worker.Worker;
import io.gridspan.core.Texts;
import io.gridspan.core.guest.GuestMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan worker}. */
@Command(
    name = "worker",
    description = {
      "Attaches this machine to a running job, as a guest.",
      "The job's program can touch nothing here. Ctrl-C leaves the job, which goes on."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class WorkerCommand implements Callable<Integer> {
  private static final int MAX_URL_BYTES = 4096;

  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "URL",
      description = "The invitation, or - to read it from standard input.")
  private String url;

  @Option(
      names = "--cores",
      paramLabel = "COUNT",
      description = "How many ranks to run, each on a core (default: 1).")
  private int cores = 1;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "What the job's owner sees (default: the host's name).")
  private String name = "";

  @Override
  public Integer call() {
    Terminal terminal = new Terminal(System.out, System.err);
    Worker worker;
    try {
      Texts.number(cores, "--cores", 1, Worker.MAX_CORES);
      String given = Texts.line(name, "--name", GuestMessage.MAX_NAME_CHARS);
      Invitation invitation = new Invitation(url.equals("-") ? firstLineOfInput() : url);
      worker = new Worker(invitation, cores, given.isEmpty() ? hostName() : given, terminal::say);
    } catch (IllegalArgumentException | IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    Interrupts.handle((status, cause) -> worker.stop());
    return worker.run() ? 0 : 1;
  }

  private static String firstLineOfInput() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int b; line.size() < MAX_URL_BYTES && (b = System.in.read()) >= 0 && b != '\n'; ) {
      line.write(b);
    }
    return line.toString(UTF_8);
  }

  /** Java would look the name up, which can take seconds, so the launcher passes it. */
  private static String hostName() {
    return System.getProperty("gridspan.host", "a worker");
  }
}

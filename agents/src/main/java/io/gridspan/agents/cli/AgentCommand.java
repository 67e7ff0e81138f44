package io.gridspan.agents.cli;

import io.gridspan.agents.site.Agent;
import io.gridspan.agents.site.AgentOptions;
import io.gridspan.core.Daemons;
import io.gridspan.core.Decoding;
import io.gridspan.core.FileErrors;
import io.gridspan.core.Folders;
import io.gridspan.core.job.Site;
import io.gridspan.core.proxy.ProxySettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code gridspan agent}. */
@Command(
    name = "agent",
    description = {
      "Joins this cluster to the portal as a site.",
      "The first start needs GRIDSPAN_URL and GRIDSPAN_TOKEN. Jobs go on when the agent ends."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class AgentCommand implements Callable<Integer> {
  private static final int MAX_TOKEN_BYTES = 4096;

  @Spec private CommandSpec spec;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Holds the credential and the jobs (default: ~/.local/state/gridspan/agent).")
  private @Nullable Path folder;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name of the site that a user's API token adds (default: the host's).")
  private String name = "";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the token, in place of GRIDSPAN_TOKEN.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--hide",
      paramLabel = "PATH",
      description = "A further file or folder that jobs in the sandbox must not read.")
  private List<Path> hidden = new ArrayList<>();

  @Option(names = "--until-eof", description = "Exit when standard input ends.")
  private boolean untilEof;

  @Override
  public Integer call() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(AgentCommand::endDescendants));
    if (untilEof) {
      Daemons.start("input", AgentCommand::exitAtEndOfInput);
    }
    try {
      new Agent(options(), this::say).run();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    } catch (IOException e) {
      say(String.valueOf(e.getMessage()));
    }
    return 1;
  }

  private AgentOptions options() {
    Map<String, String> environment = System.getenv();
    if (!name.isEmpty()) {
      Site.requireName(name);
    }
    String token = environment.getOrDefault("GRIDSPAN_TOKEN", "");
    List<Path> secret = new ArrayList<>(hidden);
    if (tokenFile != null) {
      token = read(tokenFile);
      secret.add(tokenFile);
    }
    ProxySettings.loginFile(environment).ifPresent(secret::add);
    return new AgentOptions(
        folder == null ? Folders.agent(environment) : folder,
        environment.getOrDefault("GRIDSPAN_URL", "").strip(),
        token.replace("\uFEFF", "").strip(),
        name,
        secret);
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Decoding.text(in.readNBytes(MAX_TOKEN_BYTES));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read the token in " + file + ": " + FileErrors.describe(e), e);
    }
  }

  /** A parent that holds the agent's input keeps its own log, with its own times. */
  private void say(String message) {
    String time = untilEof ? "" : Instant.now().truncatedTo(ChronoUnit.SECONDS) + " ";
    spec.commandLine().getErr().println(time + "gridspan: " + message);
  }

  /** The compiler of libgridspan may be at work. Supervisors are no descendants. */
  private static void endDescendants() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }

  private static void exitAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // As good as its end.
    }
    System.exit(0);
  }
}

package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobApi;
import io.gridspan.agents.client.LocalFailure;
import io.gridspan.agents.client.Terminal;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.core.proxy.ProxySettings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that talks to the portal of GRIDSPAN_URL, with GRIDSPAN_TOKEN. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
abstract class ClientCommand implements Callable<Integer> {
  static final String JOB = "The id that 'gridspan submit' printed.";
  private static final int BROKEN_PIPE = 141;

  @Spec CommandSpec spec;

  final Terminal terminal =
      new Terminal(
          new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));

  /** Returns the exit status. The message of a failure is for the user. */
  abstract int run() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws InterruptedException {
    try {
      return run();
    } catch (IOException | LocalFailure e) {
      terminal.say(String.valueOf(e.getMessage()));
      return 1;
    } catch (Terminal.Closed e) {
      terminal.say(String.valueOf(e.getMessage()));
      return BROKEN_PIPE;
    }
  }

  final JobApi connect() {
    Map<String, String> environment = System.getenv();
    String url = environment.getOrDefault("GRIDSPAN_URL", "");
    String token = environment.getOrDefault("GRIDSPAN_TOKEN", "");
    if (url.isBlank()) {
      throw wrongCall("set GRIDSPAN_URL to the portal's address, as in http://127.0.0.1:8080");
    }
    if (token.isBlank()) {
      throw wrongCall(
          "set GRIDSPAN_TOKEN to an API token from your account's page, or to the contents of the"
              + " file admin-token that 'gridspan up' writes");
    }
    try {
      ProxySettings.of(environment);
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
    try {
      return new JobApi(new PortalClient(url, token), terminal::say);
    } catch (IllegalArgumentException e) {
      throw wrongCall("cannot use GRIDSPAN_URL and GRIDSPAN_TOKEN: " + e.getMessage());
    }
  }

  final long jobId(String text) {
    if (!text.strip().matches("[0-9]{1,18}")) {
      throw wrongCall("JOB is the number that 'gridspan submit' printed, not '" + text + "'");
    }
    return Long.parseLong(text.strip());
  }

  final ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}

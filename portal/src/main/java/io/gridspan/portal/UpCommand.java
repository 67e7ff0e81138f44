package io.gridspan.portal;

import io.gridspan.core.FileErrors;
import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.common.Ports;
import io.gridspan.portal.operation.FirstAccess;
import io.gridspan.portal.operation.LocalSites;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gridspan up}. */
@Command(
    name = "gridspan up",
    sortOptions = false,
    description = {
      "Runs the portal, its PostgreSQL and the local sites, until it is interrupted.",
      "Further settings are in DIR/portal.conf; see docs/portal.md."
    })
public final class UpCommand implements Callable<Integer> {
  @Option(names = "--port", paramLabel = "P", description = "8080 by default; 0 for any free one.")
  private int port = 8080;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Holds all that is stored; ~/.local/share/gridspan/portal by default.")
  private @Nullable Path data;

  @Option(
      names = "--reset-password",
      description = "Print a link that sets the first administrator's password anew.")
  private boolean reset;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    int status =
        new CommandLine(new UpCommand())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(
                (error, unused) -> complain(error.getMessage() + "; try 'gridspan up --help'", 2))
            .execute(arguments);
    System.exit(status);
  }

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > 65_535) {
      return complain("the port must be from 0 to 65535, not " + port, 2);
    }
    RunningPortal portal = new RunningPortal();
    Runtime.getRuntime().addShutdownHook(new Thread(portal::stop, "stop"));
    try {
      Settings settings = settings();
      announce(settings, portal.start(settings));
    } catch (IOException e) {
      return complain(describe(e), 1);
    } catch (RuntimeException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      return complain("the portal did not start: " + describe(cause), 1);
    }
    // A signal ends it.
    Thread.currentThread().join();
    return 0;
  }

  private Settings settings() throws IOException {
    Map<String, String> environment = System.getenv();
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    Path shared = Path.of(environment.getOrDefault("XDG_DATA_HOME", home + "/.local/share"));
    Path folder = Objects.requireNonNullElse(data, shared.resolve("gridspan/portal"));
    return Settings.load(
        PrivateFiles.createFolders(folder).toRealPath(),
        Path.of(System.getProperty("gridspan.kit")),
        port == 0 ? Ports.free("127.0.0.1", 0) : port,
        environment);
  }

  private void announce(Settings settings, ConfigurableApplicationContext application)
      throws IOException, InterruptedException {
    FirstAccess access = application.getBean(FirstAccess.class);
    Caller admin = access.admin();
    application.getBean(LocalSites.class).start(admin);
    System.out.println(
        "The portal is at " + settings.publicUrl() + ", with its data in " + settings.data());
    access
        .link(admin, reset)
        .ifPresent(link -> System.out.println("Log in as " + admin.name() + ", once, at " + link));
    access.markReady(admin);
  }

  private static String describe(Throwable error) {
    return error instanceof FileSystemException e
        ? e.getFile() + ": " + FileErrors.describe(e)
        : Objects.requireNonNullElse(error.getMessage(), error.toString());
  }

  private static int complain(String message, int status) {
    System.err.println("gridspan: " + message);
    return status;
  }
}

package io.gridspan.portal;

import io.gridspan.core.Folders;
import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.common.Ports;
import io.gridspan.portal.operation.FirstAccess;
import io.gridspan.portal.operation.LocalSites;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gridspan up}. */
@Command(
    name = "up",
    sortOptions = false,
    description = {
      "Runs the portal, its PostgreSQL and the local sites, until it is interrupted.",
      "Further settings are in DIR/portal.conf; see docs/portal.md."
    })
final class UpCommand extends DataCommand {
  @Option(names = "--port", paramLabel = "P", description = "0 is any free port (default: 8080).")
  private int port = 8080;

  @Option(
      names = "--reset-password",
      description = "Print a link that sets the first administrator's password anew.")
  private boolean reset;

  @Override
  int run() throws IOException, InterruptedException {
    if (port < 0 || port > 65_535) {
      return complain("the port must be from 0 to 65535, not " + port, WRONG_CALL);
    }
    RunningPortal portal = new RunningPortal();
    Runtime.getRuntime().addShutdownHook(new Thread(portal::stop, "stop"));
    try {
      Path data = PrivateFiles.createFolders(data()).toRealPath();
      Settings settings = settings(data, port == 0 ? Ports.free("127.0.0.1", 0) : port);
      heedNoexec(settings);
      announce(settings, portal.start(settings));
    } catch (RuntimeException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      return complain("the portal did not start: " + describe(cause), 1);
    }
    // A signal ends it.
    Thread.currentThread().join();
    return 0;
  }

  /** zstd unpacks its library when the first such archive comes, by default into Java's tmpdir. */
  private static void heedNoexec(Settings settings) throws IOException {
    if (Folders.allowsExecution(settings.data())) {
      System.getProperties().putIfAbsent("ZstdTempFolder", settings.data().toString());
    } else if (!settings.list(Setting.LOCAL_SITES).isEmpty()) {
      say(
          "warning: "
              + settings.data()
              + " is mounted noexec, so the local sites cannot run what they build; give --data another folder");
    }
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
}

package io.gridspan.portal.relay;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.ProcessId;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.RelayKey;
import io.gridspan.portal.common.KitCommand;
import io.gridspan.portal.common.Ports;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.annotation.PreDestroy;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Runs {@code gridspan relay} from the first job that needs it. The relay outlives a portal that is
 * killed, or stopped while jobs use it, and the next portal finds it by the files in DATA/relay.
 */
@Component
public class RelayProcess {
  private static final Logger LOG = LoggerFactory.getLogger(RelayProcess.class);
  private static final Duration BETWEEN_STARTS = Duration.ofSeconds(5);

  private final Settings settings;
  private final String listen;
  private final Path folder;
  private final Path keyFile;
  private final RelayKey key;
  private Optional<ProcessId> process;
  private int port;
  private Instant nextStart = Instant.MIN;
  private boolean inUse = true;

  RelayProcess(Settings settings) throws IOException {
    this.settings = settings;
    listen =
        settings.text(settings.has(Setting.RELAY_LISTEN) ? Setting.RELAY_LISTEN : Setting.LISTEN);
    folder = PrivateFiles.createFolders(settings.data().resolve("relay"));
    keyFile = folder.resolve("key.relay");
    if (!Files.exists(keyFile)) {
      PrivateFiles.replace(keyFile, JobKey.generate().relayFileText());
    }
    key = RelayKey.read(keyFile);
    process = ProcessId.parse(stored("process"));
    port = stored("address").isEmpty() ? 0 : Address.parse(stored("address")).port();
  }

  /**
   * Tells a site where the sites of a job meet. Each job has a room, and a ticket for that only.
   */
  public synchronized Task.Relay admit(long job, boolean localSite, List<String> chosen) {
    keep(true);
    String host = localSite ? Settings.ownHost(listen) : settings.text(Setting.RELAY_HOST);
    return new Task.Relay(host, port, key.ticket("job-" + job), chosen);
  }

  /** Starts the relay if jobs need it and it is not running. */
  public synchronized void keep(boolean needed) {
    inUse = needed;
    try {
      if (!needed && isAlive() && !isAsSet()) {
        stop();
      }
      if (needed && !isAlive() && Instant.now().isAfter(nextStart)) {
        nextStart = Instant.now().plus(BETWEEN_STARTS);
        start();
      }
    } catch (IOException e) {
      LOG.error("cannot start the relay: {}", e.getMessage());
    }
  }

  @PreDestroy
  synchronized void stop() {
    if (!inUse) {
      process.flatMap(ProcessId::handle).ifPresent(ProcessHandle::destroy);
      process = Optional.empty();
    }
  }

  private boolean isAlive() {
    return process.filter(ProcessId::isAlive).isPresent();
  }

  private boolean isAsSet() throws IOException {
    int wanted = settings.number(Setting.RELAY_PORT);
    return stored("address").equals(new Address(listen, wanted == 0 ? port : wanted).toString());
  }

  private void start() throws IOException {
    port = choosePort();
    String address = new Address(listen, port).toString();
    PrivateFiles.replace(folder.resolve("address"), address + "\n");
    Path log = folder.resolve("relay.log");
    Process started =
        KitCommand.of(
                settings.kit(),
                folder,
                List.of("relay", "--listen", address, "--key", keyFile.toString()))
            .redirectInput(new File("/dev/null"))
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .start();
    process = ProcessId.of(started.pid());
    PrivateFiles.replace(folder.resolve("process"), process.map(ProcessId::toString).orElse(""));
    LOG.info("started the relay on {}; it logs to {}", address, log);
  }

  /** Keeps the last port if it can, since sites and firewalls know it. */
  private int choosePort() throws IOException {
    int wanted = settings.number(Setting.RELAY_PORT);
    if (wanted != 0) {
      return wanted;
    }
    try {
      return Ports.free(listen, port != 0 ? port : (settings.port() + 1) & 0xffff);
    } catch (IOException taken) {
      return Ports.free(listen, 0);
    }
  }

  private String stored(String name) throws IOException {
    Path file = folder.resolve(name);
    return Files.exists(file) ? Files.readString(file).strip() : "";
  }
}

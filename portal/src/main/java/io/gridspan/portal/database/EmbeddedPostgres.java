package io.gridspan.portal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.gridspan.core.Daemons;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.ProcessId;
import io.gridspan.portal.common.Ports;
import io.gridspan.portal.common.Secrets;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * A PostgreSQL server in DATA/postgres: durable, on loopback, behind a random password. It is
 * started again if it dies, and shuts down in good order if the portal is killed.
 */
final class EmbeddedPostgres implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedPostgres.class);
  private static final String HOST = "127.0.0.1";
  private static final String USER = "gridspan";
  private static final String FOLDER = "postgres";
  private static final String PASSWORD = "postgres-password";

  /** Of postmaster.pid, from 0. */
  private static final int PORT_LINE = 3;

  /** Recovery after a crash can take long. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Path folder;
  private final Path log;
  private final Path passwordFile;
  private final Path programs;
  private final List<String> disguise;
  private final int port;
  private final Thread keeper = Daemons.create("postgres", this::keep);
  private volatile boolean ready;
  private volatile boolean closed;

  private EmbeddedPostgres(Path data, String choice) throws IOException {
    folder = data.resolve(FOLDER);
    log = data.resolve("postgres.log");
    passwordFile = data.resolve(PASSWORD);
    Path version = folder.resolve("PG_VERSION");
    programs =
        PostgresPrograms.find(
            choice,
            Files.exists(version)
                ? Optional.of(Integer.valueOf(Files.readString(version).strip()))
                : Optional.empty(),
            data);
    // PostgreSQL refuses root. In a user namespace of its own, root has another id and no powers.
    disguise = new UnixSystem().getUid() == 0 ? List.of("unshare", "--user") : List.of();
    if (!disguise.isEmpty() && !works("unshare", "--user", "true")) {
      throw new IOException(
          "PostgreSQL does not run as root, and this machine forbids user namespaces;"
              + " start the portal as another user, or set database.url");
    }
    port = Ports.free(HOST, 0);
  }

  /** The caller holds the lock on the data folder. */
  static EmbeddedPostgres start(Path data, String programs) throws IOException {
    EmbeddedPostgres postgres = new EmbeddedPostgres(data, programs);
    if (!Files.isDirectory(postgres.folder)) {
      postgres.create();
    }
    postgres.shutDown();

    postgres.keeper.start();
    try {
      postgres.awaitConnections();
    } catch (IOException e) {
      postgres.close();
      throw e;
    }
    return postgres;
  }

  static boolean isIn(Path data) {
    return Files.isDirectory(data.resolve(FOLDER));
  }

  /** The server that another process runs in this data folder. */
  static Database running(Path data) throws IOException {
    Path file = data.resolve(FOLDER).resolve("postmaster.pid");
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    if (lines.size() <= PORT_LINE || !lines.get(PORT_LINE).matches("[0-9]{1,5}")) {
      throw new IOException("the portal in " + data + " is starting or stopping; try again soon");
    }
    return database(Integer.parseInt(lines.get(PORT_LINE)), data.resolve(PASSWORD));
  }

  Database database() throws IOException {
    return database(port, passwordFile);
  }

  private static Database database(int port, Path passwordFile) throws IOException {
    return new Database(
        "jdbc:postgresql://" + HOST + ":" + port + "/postgres?sslmode=disable",
        USER,
        Files.readString(passwordFile).strip());
  }

  @Override
  public void close() throws IOException {
    closed = true;
    do {
      shutDown();
      pause(10);
    } while (keeper.isAlive());
  }

  private void create() throws IOException {
    Path draft = folder.resolveSibling("postgres.new");
    FileSystemUtils.deleteRecursively(draft);
    PrivateFiles.replace(passwordFile, Secrets.generate("") + "\n");
    List<String> command = new ArrayList<>(disguise);
    command.add(programs.resolve("initdb").toString());
    command.addAll(List.of("--pgdata=" + draft, "--username=" + USER, "--pwfile=" + passwordFile));
    command.addAll(List.of("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"));
    command.add("--data-checksums");
    if (launch(command).onExit().join().exitValue() != 0) {
      throw failure("could not create its database");
    }
    Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
    PrivateFiles.syncFolder(folder.resolveSibling(""));
  }

  /** The signal at a parent's death is tied to the thread that started the child: this one. */
  private void keep() {
    // Its own session, so that Ctrl-C reaches the portal first.
    List<String> command = new ArrayList<>(List.of("setsid"));
    command.addAll(disguise);
    if (works("setpriv", "--pdeathsig=INT", "true")) {
      command.addAll(List.of("setpriv", "--pdeathsig=INT"));
    }
    command.addAll(List.of(programs.resolve("postgres").toString(), "-D", folder.toString()));
    command.addAll(List.of("--port=" + port, "--listen_addresses=" + HOST));
    command.addAll(List.of("--unix_socket_directories=", "--fsync=on", "--synchronous_commit=on"));
    command.addAll(List.of("--jit=off", "--log_checkpoints=off"));
    try {
      while (!closed) {
        // Left by a server that was killed; its process id may be another's by now.
        Files.deleteIfExists(folder.resolve("postmaster.pid"));
        int status = launch(command).onExit().join().exitValue();
        if (closed || !ready) {
          return;
        }
        LOG.error("PostgreSQL ended with status {} and is started again; see {}", status, log);
        pause(1000);
      }
    } catch (IOException e) {
      LOG.error("cannot start PostgreSQL: {}", e.getMessage());
    }
  }

  private void awaitConnections() throws IOException {
    Database database = database();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (keeper.isAlive() && Instant.now().isBefore(deadline)) {
      try {
        database.connect().close();
        ready = true;
        return;
      } catch (SQLException e) {
        if ("28P01".equals(e.getSQLState())) {
          throw new IOException("PostgreSQL refuses the password in " + passwordFile, e);
        }
        pause(50);
      }
    }
    throw failure("did not start");
  }

  /** Ends the server that works in our folder, be it this portal's or a killed one's. */
  private void shutDown() throws IOException {
    Optional<ProcessId> server = server();
    if (server.isEmpty()) {
      return;
    }
    // pg_ctl refuses root.
    works("sh", "-c", "kill -INT " + server.get().pid());
    Instant deadline = Instant.now().plus(PATIENCE);
    while (server.get().isAlive()) {
      if (Instant.now().isAfter(deadline)) {
        throw failure("did not stop");
      }
      pause(20);
    }
  }

  private Optional<ProcessId> server() {
    try {
      String pid = Files.readString(folder.resolve("postmaster.pid")).split("\n", 2)[0];
      return Files.isSameFile(Path.of("/proc", pid, "cwd"), folder)
          ? ProcessId.of(Long.parseLong(pid))
          : Optional.empty();
    } catch (IOException | NumberFormatException none) {
      return Optional.empty();
    }
  }

  private Process launch(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.resolveSibling("").toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(name -> name.matches("PG.*|GRIDSPAN_.*"));
    return builder.start();
  }

  private IOException failure(String what) throws IOException {
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    return new IOException(
        "PostgreSQL "
            + what
            + "; "
            + log
            + " ends with:\n"
            + String.join("\n", lines.subList(Math.max(0, lines.size() - 5), lines.size())));
  }

  private static boolean works(String... command) {
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      return builder.redirectOutput(Redirect.DISCARD).start().onExit().join().exitValue() == 0;
    } catch (IOException missing) {
      return false;
    }
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }
}

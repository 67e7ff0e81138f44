package io.gridspan.agents.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.ProcessId;
import io.gridspan.gateway.launch.Nodes;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The right to run a part, which one process gets, once, by creating a file. So an agent may start
 * a second supervisor whenever it is unsure of the first.
 */
public record Seat(Path file) {
  /** How often the holder is to call {@link #touch}. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(15);

  /** Allows for the attribute cache of a network file system. */
  private static final Duration SILENCE = Duration.ofMinutes(3);

  /** False if some process has taken it before. */
  public boolean take() throws IOException {
    ProcessId self = ProcessId.of(ProcessHandle.current().pid()).orElseThrow();
    return create(self + "\n" + Nodes.hostName() + "\n");
  }

  /** Keeps every supervisor out. False if one has the seat already. */
  public boolean bar() throws IOException {
    return create("0 nobody\n" + Nodes.hostName() + "\n");
  }

  public boolean isTaken() {
    return Files.exists(file);
  }

  /** False once the part's folder is gone. */
  public boolean touch() {
    return file.toFile().setLastModified(System.currentTimeMillis()) || !Files.notExists(file);
  }

  /** An agent that was started again on another login node can go only by the heartbeat. */
  public boolean isHolderAlive() throws IOException {
    List<String> lines = Files.readString(file).lines().toList();
    if (lines.size() == 2 && lines.get(1).equals(Nodes.hostName())) {
      return ProcessId.parse(lines.get(0)).filter(ProcessId::isAlive).isPresent();
    }
    return Files.getLastModifiedTime(file).toInstant().plus(SILENCE).isAfter(Instant.now());
  }

  private boolean create(String text) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      channel.force(true);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    PrivateFiles.syncFolder(file.resolveSibling(""));
    return true;
  }
}

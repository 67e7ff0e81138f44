package io.gridspan.agents.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.FileErrors;
import io.gridspan.core.Folders;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.ProcessId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The agent's own folder, which one agent uses at a time. */
final class AgentFolder {
  /** An agent whose portal was just killed needs a moment to go. */
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);

  private static final long LOCK_STEP_MS = 50;
  private static final Pattern PART_ID = Pattern.compile("[0-9a-fA-F-]{36}");

  private final Path root;

  /** Open for as long as the agent lives. */
  private final FileChannel lock;

  AgentFolder(Path path) throws IOException, InterruptedException {
    if (path.toString().chars().anyMatch(Character::isISOControl)) {
      throw new IOException("the path of the agent's folder holds a control character");
    }
    try {
      root = PrivateFiles.createFolders(path).toRealPath();
      PrivateFiles.createFolders(root.resolve("parts"));
      lock =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new IOException(
          "cannot use the folder "
              + path
              + ": "
              + FileErrors.describe(e)
              + "; name another with --dir",
          e);
    }
    long startNs = System.nanoTime();
    while (!tryLock()) {
      if (System.nanoTime() - startNs > LOCK_PATIENCE.toNanos()) {
        throw new IOException(
            "another agent uses " + root + "; end it, or give this one its own folder with --dir");
      }
      Thread.sleep(LOCK_STEP_MS);
    }
    lock.truncate(0)
        .write(UTF_8.encode(ProcessId.of(ProcessHandle.current().pid()).orElseThrow() + "\n"));
  }

  Path root() {
    return root;
  }

  Path credential() {
    return root.resolve("credential");
  }

  Path supervisorLog() {
    return root.resolve("supervisors.log");
  }

  static boolean isPartId(String text) {
    return PART_ID.matcher(text).matches();
  }

  PartFolder part(String id) {
    return new PartFolder(root.resolve("parts").resolve(id));
  }

  List<String> partIds() throws IOException {
    try (Stream<Path> folders = Files.list(root.resolve("parts"))) {
      return folders
          .map(folder -> folder.getFileName().toString())
          .filter(AgentFolder::isPartId)
          .toList();
    }
  }

  /** That of {@code gridspan run}, unless the account has no home to write in. */
  Path cache(Map<String, String> environment) {
    try {
      Path usual = Files.createDirectories(Folders.cache(environment));
      return Files.isWritable(usual) ? usual : root.resolve("cache");
    } catch (IOException e) {
      return root.resolve("cache");
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (IOException noLocksHere) {
      return ProcessId.parse(Files.readString(root.resolve("lock")))
          .filter(ProcessId::isAlive)
          .isEmpty();
    }
  }
}

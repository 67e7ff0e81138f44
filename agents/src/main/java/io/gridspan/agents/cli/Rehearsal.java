package io.gridspan.agents.cli;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.supervisor.WarmUp;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Run by the script at its first start. It unpacks the native libraries, which every job would
 * otherwise unpack for itself, and loads what a job needs, for Java to archive when it exits.
 */
public final class Rehearsal {
  private static final long WARM_UP_MS = 30_000;

  private Rehearsal() {}

  /** The argument is the folder for the native libraries. */
  public static void main(String[] arguments)
      throws IOException, ClassNotFoundException, InterruptedException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.startsWith("META-INF/native/") && name.endsWith(".so")) {
          unpack(jar, entry, folder.resolve(name.substring(name.lastIndexOf('/') + 1)));
        } else if (name.startsWith("linux/" + System.getProperty("os.arch") + "/libzstd")) {
          unpack(jar, entry, folder.resolve("libzstd-jni.so"));
        } else if (name.endsWith(".class")
            && (name.startsWith("io/gridspan/") || name.startsWith("com/github/luben/zstd/"))) {
          String type = name.substring(0, name.lastIndexOf('.')).replace('/', '.');
          Class.forName(type, false, Rehearsal.class.getClassLoader());
        }
      }
    }
    // Through the command line, for its classes. The program is a directory, so no MPI is needed.
    Main.commandLine().execute("run", "--site", "a:1", "--site", "b:1", "--", "/");
    ClientRehearsal.run();
    Background.isDoneWithin(Background.call("supervisor", WarmUp::run), WARM_UP_MS);
    System.exit(0);
  }

  /** Another process may load it at any moment. By its mode the script knows a noexec mount. */
  private static void unpack(JarFile jar, JarEntry entry, Path target) throws IOException {
    Path draft = target.resolveSibling("draft");
    try (InputStream in = jar.getInputStream(entry)) {
      Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
    }
    draft.toFile().setExecutable(true, false);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }
}

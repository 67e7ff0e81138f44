package io.gridspan.gateway.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The C sources that ship beside this package's classes, in a jar or a folder. */
final class Sources {
  private static final String PACKAGE = "io/gridspan/gateway/library/";
  private static final String C_FOLDER = "c/";

  /** By path below the package. The classes count too, since they generate code. */
  private final SortedMap<String, Long> checksums = new TreeMap<>();

  Sources() throws IOException {
    Path location;
    try {
      location = Path.of(Sources.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("cannot find the jar that holds libgridspan's sources", e);
    }
    if (Files.isDirectory(location)) {
      listFolder(location.resolve(PACKAGE));
    } else {
      listJar(location);
    }
  }

  private void listJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().startsWith(PACKAGE) && !entry.isDirectory()) {
          checksums.put(entry.getName().substring(PACKAGE.length()), entry.getCrc());
        }
      }
    }
  }

  private void listFolder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(file));
        checksums.put(folder.relativize(file).toString(), checksum.getValue());
      }
    }
  }

  /** A text that changes whenever a source does. */
  String fingerprint() {
    return checksums.toString();
  }

  /** Paths below the source root. */
  List<String> paths() {
    return checksums.keySet().stream()
        .filter(path -> path.startsWith(C_FOLDER))
        .map(path -> path.substring(C_FOLDER.length()))
        .toList();
  }

  /** Writes all sources and the generated ones into a folder, and returns the C files' paths. */
  List<String> unpack(Path directory, Map<String, String> generated) throws IOException {
    Map<String, String> files = new TreeMap<>(generated);
    for (String path : paths()) {
      files.put(path, read(path));
    }
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path target = directory.resolve(file.getKey());
      Files.createDirectories(target.getParent());
      Files.writeString(target, file.getValue());
    }
    return files.keySet().stream().filter(path -> path.endsWith(".c")).toList();
  }

  String read(String path) throws IOException {
    try (InputStream in = Sources.class.getResourceAsStream(C_FOLDER + path)) {
      if (in == null) {
        throw new IOException("this gridspan installation lacks " + path + "; build it again");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

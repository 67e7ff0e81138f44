package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.global.Publications;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gridspan run} about global files. A wrong one is an exception. */
final class PublishOptions {
  private static final int MAX_NAMES = 4096;
  private static final Pattern FORM = Pattern.compile("([!-~&&[^@=]]{1,255})(?:@([^=]+))?=(.+)");

  @Option(
      names = "--publish",
      paramLabel = "NAME[@SITE]=PATH",
      description = "Give a file a global name, for MPI_Conn_getfile at any site.")
  private List<String> writable = new ArrayList<>();

  @Option(
      names = "--publish-read-only",
      paramLabel = "NAME[@SITE]=PATH",
      description = "The same for a file that no release may change.")
  private List<String> readOnly = new ArrayList<>();

  @Option(
      names = "--publish-wait",
      paramLabel = "TIME",
      description =
          "How long a global file waits for a site or an application (default: ${DEFAULT-VALUE}).")
  private String wait = Publications.USUAL_PATIENCE_SECONDS + "s";

  /** {@code only} is the one site that this process runs, or null for all. */
  Publications toPublications(Sites sites, @Nullable String only, int home, Path directory) {
    int waitSeconds = TimeSpans.timeout("--publish-wait", wait);
    require(waitSeconds > 0, "--publish-wait takes a time of at least 1s, not '" + wait + "'");
    require(
        writable.size() + readOnly.size() <= MAX_NAMES,
        "at most " + MAX_NAMES + " names can be published");
    String usual = only == null ? sites.name(home) : only;
    List<Publications.Entry> entries = new ArrayList<>();
    writable.forEach(text -> entries.add(parse(text, true, sites, usual, directory)));
    readOnly.forEach(text -> entries.add(parse(text, false, sites, usual, directory)));
    Set<String> names = new HashSet<>();
    for (Publications.Entry entry : entries) {
      require(names.add(entry.name()), "the name '" + entry.name() + "' is published twice");
      if (only == null || only.equals(sites.name(entry.site()))) {
        check(entry);
      }
    }
    return new Publications(entries, Duration.ofSeconds(waitSeconds));
  }

  private static Publications.Entry parse(
      String text, boolean isWritable, Sites sites, String usualSite, Path directory) {
    Matcher parts = FORM.matcher(text);
    require(
        parts.matches(),
        ("%s takes NAME=PATH or NAME@SITE=PATH, not '%s'; a name has up to 255 ASCII characters,"
                + " and no space")
            .formatted(optionOf(isWritable), text));
    String site = parts.group(2) == null ? usualSite : parts.group(2);
    require(sites.indexOf(site) >= 0, "there is no site '" + site + "' among the --site options");
    return new Publications.Entry(
        parts.group(1), sites.indexOf(site), directory.resolve(parts.group(3)), isWritable);
  }

  /** A file that may be written need not exist yet. */
  private static void check(Publications.Entry entry) {
    Path path = entry.path();
    String names = optionOf(entry.isWritable()) + " names " + path;
    if (Files.exists(path) || !entry.isWritable()) {
      require(Files.isRegularFile(path), names + ", which is no plain file");
    } else {
      require(Files.isDirectory(path.resolveSibling("")), names + ", whose folder does not exist");
    }
  }

  private static String optionOf(boolean isWritable) {
    return isWritable ? "--publish" : "--publish-read-only";
  }
}

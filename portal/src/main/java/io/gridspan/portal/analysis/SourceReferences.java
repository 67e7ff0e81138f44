package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceSources;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a note may refer to: a link, or a source that is attached to the trace, as FILE:LINE. */
final class SourceReferences {
  private static final Pattern LINK = Pattern.compile("(?i)https?://[^\\s/?#]\\S*");
  private static final Pattern PLACE = Pattern.compile("(.*?)(?::([0-9]{1,9}))?", Pattern.DOTALL);

  private SourceReferences() {}

  /** Returns it with the file's whole path, of which an end is enough if no other has it. */
  static String resolve(String reference, List<StoredFile> attached) {
    if (LINK.matcher(reference).matches()) {
      return reference;
    }
    Matcher place = place(reference);
    String name = place.group(1).replace('\\', '/').replaceFirst("^\\./", "");
    List<String> paths = attached.stream().map(StoredFile::path).toList();
    List<String> found =
        paths.contains(name)
            ? List.of(name)
            : paths.stream().filter(path -> endsWith(path, name)).limit(2).toList();
    Texts.require(
        !found.isEmpty(),
        "'%s' is neither an http or https link, nor a source that is attached to this trace"
            .formatted(reference));
    Texts.require(
        found.size() == 1, "'%s' could be %s".formatted(name, String.join(" or ", found)));
    if (place.group(2) == null) {
      return found.get(0);
    }
    int line = Integer.parseInt(place.group(2));
    Texts.require(line > 0, "lines are numbered from 1, so there is no " + reference);
    return found.get(0) + ":" + line;
  }

  /** Of a reference that has been resolved. */
  static String url(long trace, String reference) {
    if (LINK.matcher(reference).matches()) {
      return reference;
    }
    Matcher place = place(reference);
    int line = place.group(2) == null ? 0 : Integer.parseInt(place.group(2));
    return TraceSources.link(trace, place.group(1), line);
  }

  private static Matcher place(String reference) {
    Matcher place = PLACE.matcher(reference);
    Texts.require(place.matches(), "'" + reference + "' is no reference");
    return place;
  }

  private static boolean endsWith(String path, String name) {
    return ("/" + path)
        .regionMatches(true, path.length() - name.length(), "/" + name, 0, name.length() + 1);
  }
}

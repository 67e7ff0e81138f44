package io.gridspan.portal.analysis;

import io.gridspan.portal.common.Csv;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/**
 * A note on a machine-wide event. Times are seconds from the trace's first event.
 *
 * @param mayChange whether the caller may: its author, the trace's owner, or an administrator
 */
public record NoteView(
    long id,
    long trace,
    String traceName,
    int region,
    String regionName,
    int k,
    long number,
    double from,
    double to,
    String description,
    List<String> keywords,
    List<SourceLink> sources,
    String author,
    Instant created,
    boolean mayChange) {

  /** A reference as it is written, and where a browser shows it. */
  public record SourceLink(String reference, String url) {}

  static NoteView of(EventNote note, String traceName, boolean mayChange) {
    return new NoteView(
        note.id,
        note.traceId,
        traceName,
        note.region,
        note.regionName,
        note.k,
        note.number,
        note.fromSeconds,
        note.toSeconds,
        note.description,
        note.keywords,
        note.sources.stream()
            .map(source -> new SourceLink(source, SourceReferences.url(note.traceId, source)))
            .toList(),
        note.author,
        note.created,
        mayChange);
  }

  static void writeHeadings(Csv csv) throws IOException {
    csv.row(
        "trace",
        "trace_name",
        "region",
        "k",
        "number",
        "from_seconds",
        "to_seconds",
        "description",
        "keywords",
        "sources",
        "author");
  }

  static void write(List<NoteView> notes, Csv csv) throws IOException {
    for (NoteView note : notes) {
      note.write(csv);
    }
  }

  private void write(Csv csv) throws IOException {
    csv.row(
        trace,
        traceName,
        regionName,
        k,
        number,
        from,
        to,
        description,
        String.join(", ", keywords),
        String.join("\n", sources.stream().map(SourceLink::reference).toList()),
        author);
  }
}

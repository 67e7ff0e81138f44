package io.gridspan.portal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;

/**
 * What a backup holds, as its entry {@link #ENTRY} has it in JSON. Beside it, {@link #TABLES} has
 * each table in COPY's text format, and {@link #FILES} has files under their paths in the data
 * folder.
 *
 * @param schema the version of the last migration
 * @param rows by table
 * @param sequences the last value of each that has been used
 * @param files the number of entries under {@link #FILES}
 * @param nameSum of their names by {@link #sumOf}, since the checksums of zip leave names out
 * @param gaps files that the database names, but that were missing or damaged
 */
public record Manifest(
    int format,
    String gridspan,
    String taken,
    String schema,
    Map<String, Long> rows,
    Map<String, Long> sequences,
    long files,
    long nameSum,
    List<String> gaps) {
  static final int FORMAT = 1;
  static final String ENTRY = "gridspan-backup.json";
  static final String TABLES = "tables/";
  static final String FILES = "files/";

  public Manifest {
    Objects.requireNonNull(schema, "schema");
    rows = Map.copyOf(rows);
    sequences = Map.copyOf(sequences);
    gaps = List.copyOf(gaps);
  }

  static long sumOf(String entryName) {
    CRC32 sum = new CRC32();
    sum.update(entryName.getBytes(UTF_8));
    return sum.getValue();
  }

  public String summary() {
    return "%s, %s and %s as of %s"
        .formatted(
            Texts.count(rows.getOrDefault("jobs", 0L), "job"),
            Texts.count(rows.getOrDefault("traces", 0L), "trace"),
            Texts.count(files, "file"),
            taken);
  }
}

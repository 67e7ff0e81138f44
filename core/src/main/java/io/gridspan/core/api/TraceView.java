package io.gridspan.core.api;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A trace or segment in the repository.
 *
 * @param detail why it has failed, or what its reader warns of
 * @param progress from 0 to 1, while it is being indexed
 * @param file the name of its file or folder
 * @param metadata the system and application layers, and all else that people have said
 * @param experiment the id of the experiment that it comes from
 * @param execution only while it is READY
 * @param job the id of the job that recorded it, which may since have been deleted
 */
public record TraceView(
    long id,
    String name,
    String owner,
    Visibility visibility,
    TraceState state,
    String detail,
    double progress,
    Instant created,
    String file,
    long bytes,
    Map<String, String> metadata,
    @Nullable Long experiment,
    @Nullable Execution execution,
    @Nullable Segment segment,
    @Nullable Remote remote,
    @Nullable Long job) {

  /**
   * The execution layer, which is harvested from the trace.
   *
   * @param format otf2, chrome or paje
   * @param locations the timelines with a completed call
   * @param mpiShare from 0 to 1
   * @param regions how many have been called
   * @param topRegion the one with the most exclusive time
   */
  public record Execution(
      String format,
      String creator,
      int ranks,
      int locations,
      double seconds,
      long calls,
      long messages,
      long messageBytes,
      double mpiShare,
      int regions,
      String topRegion,
      List<String> sites) {}

  /**
   * What was cut from another trace.
   *
   * @param parent absent once that has been deleted
   * @param to absent for the parent's end
   * @param ranks empty for all
   */
  public record Segment(
      @Nullable Long parent, BigDecimal from, @Nullable BigDecimal to, String ranks) {}

  /**
   * A file that stays on another server.
   *
   * @param url without its query, which may be a secret
   * @param problem what was wrong when it was last looked at, such as that it has changed
   */
  public record Remote(String url, @Nullable Instant checked, String problem) {}
}

package io.gridspan.core.api;

import io.gridspan.core.job.OutputKind;
import java.util.List;

/**
 * A stretch of a job's log, which holds all streams of all its sites in the order of arrival.
 *
 * @param next the offset to ask for next
 * @param ended whether the job has ended and nothing follows
 */
public record OutputPage(List<Piece> pieces, long next, boolean ended) {
  /**
   * Bytes that one site wrote.
   *
   * @param base64 they need not be text, and may end inside a character
   */
  public record Piece(long offset, String site, OutputKind stream, String base64) {}
}

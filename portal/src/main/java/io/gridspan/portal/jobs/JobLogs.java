package io.gridspan.portal.jobs;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Stored;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.common.Attachments;
import io.gridspan.portal.common.Changes;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.sites.SiteAgent;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.context.request.async.DeferredResult;

/** A job's log: all streams of all its sites, in the order of arrival, under one offset. */
@Service
public class JobLogs {
  public static final int MAX_WAIT_SECONDS = 30;
  private static final int MAX_PIECES = 1000;

  private final EntityManager db;
  private final JobRows rows;
  private final Quotas quotas;
  private final Changes changes;
  private final long maxBytes;

  JobLogs(EntityManager db, JobRows rows, Quotas quotas, Changes changes, Settings settings) {
    this.db = db;
    this.rows = rows;
    this.quotas = quotas;
    this.changes = changes;
    // A site keeps to the limit itself, and then adds a notice.
    maxBytes = settings.size(Setting.OUTPUT) + Stored.MAX_PIECE_BYTES;
  }

  /** A share of a log. What is absent stands for all. */
  public record Share(@Nullable String site, @Nullable OutputKind stream) {
    private boolean has(OutputChunk chunk) {
      return (site == null || site.equalsIgnoreCase(chunk.site))
          && (stream == null || stream == chunk.stream);
    }
  }

  /** Answers as soon as there is something after the offset, or the job has ended. */
  public DeferredResult<OutputPage> await(Caller caller, long id, long offset, int seconds) {
    return changes.await(
        Changes.Topic.job(id),
        Duration.ofSeconds(Texts.number(seconds, "the wait in seconds", 0, MAX_WAIT_SECONDS)),
        () -> read(caller, id, offset),
        page -> page.ended() || !page.pieces().isEmpty());
  }

  /** Up to 2 MiB. */
  public OutputPage read(Caller caller, long id, long offset) {
    Job job = rows.visible(caller, id);
    Texts.require(
        offset >= 0 && offset <= job.outputBytes,
        "the offset must be from 0 to " + job.outputBytes + ", not " + offset);
    List<OutputPage.Piece> pieces = new ArrayList<>();
    long next = offset;
    for (OutputChunk chunk : chunks(job, offset)) {
      byte[] rest =
          Arrays.copyOfRange(chunk.bytes, (int) (next - chunk.startOffset()), chunk.bytes.length);
      pieces.add(
          new OutputPage.Piece(
              next, chunk.site, chunk.stream, Base64.getEncoder().encodeToString(rest)));
      next = chunk.endOffset;
    }
    return new OutputPage(pieces, next, job.ended != null && next == job.outputBytes);
  }

  /** Writes the log so far, or of it one site's or one stream's share. */
  public void write(Caller caller, long id, Share share, Attachments.Start answer)
      throws IOException {
    Job job = rows.visible(caller, id);
    OutputStream out = answer.open();
    long offset = 0;
    for (List<OutputChunk> chunks = chunks(job, 0);
        !chunks.isEmpty();
        chunks = chunks(job, offset)) {
      for (OutputChunk chunk : chunks) {
        if (share.has(chunk)) {
          out.write(chunk.bytes);
        }
        offset = chunk.endOffset;
      }
    }
  }

  /** Skips the bytes that it has, so that a piece may be sent any number of times. */
  @Transactional
  Stored append(SiteAgent agent, UUID id, OutputKind stream, long offset, byte[] piece) {
    Texts.require(offset >= 0, "the offset must not be negative");
    JobRows.Held held = rows.lockClaimed(agent, id);
    Job job = held.job();
    Part part = held.part();
    long known = part.bytes(stream) - offset;
    if (known >= 0 && known < piece.length) {
      byte[] fresh = Arrays.copyOfRange(piece, (int) known, piece.length);
      if (part.buildBytes + part.stdoutBytes + part.stderrBytes < maxBytes) {
        add(job, part.site, stream, fresh);
      }
      part.addBytes(stream, fresh.length);
    }
    return new Stored(part.bytes(stream));
  }

  /** The caller holds the job's lock. A piece has 1 to {@link Stored#MAX_PIECE_BYTES} bytes. */
  void add(Job job, String site, OutputKind stream, byte[] piece) {
    job.outputBytes += piece.length;
    job.chargedBytes += piece.length;
    db.persist(new OutputChunk(job.id, job.outputBytes, site, stream, piece));
    quotas.adjust(job.ownerId, piece.length);
    changes.announce(Changes.Topic.job(job.id));
  }

  private List<OutputChunk> chunks(Job job, long offset) {
    return db.createQuery(
            "from OutputChunk where jobId = :job and endOffset > :offset and endOffset <= :limit"
                + " order by endOffset",
            OutputChunk.class)
        .setParameter("job", job.id)
        .setParameter("offset", offset)
        .setParameter("limit", Math.min(job.outputBytes, offset + 2L * Stored.MAX_PIECE_BYTES))
        .setMaxResults(MAX_PIECES)
        .getResultList();
  }
}

package io.gridspan.gateway.archive;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What gateways add to the ranks' records. A stream is one keeper's records; its number is among
 * those of its site's ranks, but need not be its own rank's.
 */
public sealed interface Note {
  /** Keeps a text within what {@link DataOutputStream#writeUTF} takes. */
  int MAX_TEXT_CHARS = 8000;

  /** The first note. The sites are written like {@code a:2 b:3}, and the times are the home's. */
  record Job(String sites, String command, long epochMillis, long startNs) implements Note {
    static Job startingNow(Sites sites, String command) {
      String list =
          sites.list().stream()
              .map(site -> site.name() + ":" + site.ranks())
              .collect(Collectors.joining(" "));
      return new Job(list, command, System.currentTimeMillis(), System.nanoTime());
    }
  }

  /** A piece of the text of the job's placement, unless its ranks are in the order of its sites. */
  record Placed(String piece) implements Note {}

  /** The rank is the launcher's word, or -1. */
  record Opened(int stream, int rank, long clock, String host) implements Note {}

  /** The stream's times are ahead of its keeper's clock by this much. */
  record Lead(int stream, long nanoseconds) implements Note {}

  /** The stream is whole, and its rank ended at this time of its keeper's. */
  record Ended(int stream, long time) implements Note {}

  /** A node's clock against its gateway's. */
  record NodeClock(int site, long clock, RoundTrip trip) implements Note {}

  /** A gateway's clock against the home's. */
  record SiteClock(int site, RoundTrip trip) implements Note {}

  /** The recording has ended before the job. */
  record Stopped(String why) implements Note {}

  /** The last note. The failure is empty if the job has succeeded. */
  record Finished(String failure) implements Note {}

  /** What a recording that starts now begins with. */
  static List<Note> opening(Placement placement, String command) {
    List<Note> notes = new ArrayList<>(List.of(Job.startingNow(placement.sites(), command)));
    String text = placement.isInOrder() ? "" : placement.format();
    for (int at = 0; at < text.length(); at += MAX_TEXT_CHARS) {
      notes.add(new Placed(text.substring(at, Math.min(text.length(), at + MAX_TEXT_CHARS))));
    }
    return notes;
  }

  default byte[] encode() {
    if (this instanceof Job job) {
      return pack(1, job.sites(), job.command(), job.epochMillis(), job.startNs());
    } else if (this instanceof Opened opened) {
      return pack(2, opened.stream(), opened.rank(), opened.clock(), opened.host());
    } else if (this instanceof Placed placed) {
      return pack(9, placed.piece());
    } else if (this instanceof Lead lead) {
      return pack(3, lead.stream(), lead.nanoseconds());
    } else if (this instanceof Ended ended) {
      return pack(4, ended.stream(), ended.time());
    } else if (this instanceof NodeClock node) {
      RoundTrip trip = node.trip();
      return pack(5, node.site(), node.clock(), trip.asked(), trip.theirs(), trip.answered());
    } else if (this instanceof SiteClock site) {
      RoundTrip trip = site.trip();
      return pack(6, site.site(), trip.asked(), trip.theirs(), trip.answered());
    }
    return this instanceof Stopped stopped
        ? pack(7, stopped.why())
        : pack(8, ((Finished) this).failure());
  }

  static Note decode(int kind, DataInput in) throws IOException {
    return switch (kind) {
      case 1 -> new Job(in.readUTF(), in.readUTF(), in.readLong(), in.readLong());
      case 2 -> new Opened(in.readInt(), in.readInt(), in.readLong(), in.readUTF());
      case 3 -> new Lead(in.readInt(), in.readLong());
      case 4 -> new Ended(in.readInt(), in.readLong());
      case 5 -> new NodeClock(in.readInt(), in.readLong(), readTrip(in));
      case 6 -> new SiteClock(in.readInt(), readTrip(in));
      case 7 -> new Stopped(in.readUTF());
      case 8 -> new Finished(in.readUTF());
      case 9 -> new Placed(in.readUTF());
      default -> throw new IOException("the records hold a note of the unknown kind " + kind);
    };
  }

  private static RoundTrip readTrip(DataInput in) throws IOException {
    return new RoundTrip(in.readLong(), in.readLong(), in.readLong());
  }

  private static byte[] pack(int kind, Object... fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(kind);
      for (Object field : fields) {
        if (field instanceof String text) {
          out.writeUTF(text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)));
        } else if (field instanceof Integer number) {
          out.writeInt(number);
        } else {
          out.writeLong((Long) field);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}

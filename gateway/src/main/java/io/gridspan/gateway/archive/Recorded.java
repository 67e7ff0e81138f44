package io.gridspan.gateway.archive;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.wire.Endpoints;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job as the notes of its spool tell it: its sites, streams and clocks, and how it ended. */
final class Recorded {
  private record Clock(int site, boolean ofGateway, long id) {}

  final Note.Job job;
  final Placement placement;
  final Endpoints endpoints;
  final Communicators communicators;
  final List<RankStream> streams = new ArrayList<>();

  private final Chains spool;
  private final long within;
  private final Map<Clock, ClockFit.Samples> samples = new HashMap<>();
  private final Map<Clock, ClockFit> fits = new HashMap<>();
  private final StringBuilder placed = new StringBuilder();
  private @Nullable String stop;
  private @Nullable String failure;

  /** Takes only the records that lie within the spool's first bytes. */
  Recorded(Chains spool, long within, List<Note> lastNotes) throws IOException {
    this.spool = spool;
    this.within = within;
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(spool.open(Spool.chainOf(Spool.NOTES), Long.MAX_VALUE)));
    if (!(Note.decode(in.read(), in) instanceof Note.Job first)) {
      throw new IOException("the records do not say what job they are of");
    }
    job = first;
    Placement blocks = Placement.inOrder(sitesOf(job, spool));
    int ranks = blocks.sites().totalRanks();
    communicators = new Communicators(ranks);
    for (int stream = 0; stream < ranks; stream++) {
      streams.add(new RankStream(stream, blocks.siteOf(stream), communicators.new OfRank()));
    }
    for (int kind = in.read(); kind >= 0; kind = in.read()) {
      take(Note.decode(kind, in));
    }
    for (Note note : lastNotes) {
      take(note);
    }
    try {
      placement = placed.isEmpty() ? blocks : Placement.parse(placed.toString(), blocks.sites());
    } catch (IllegalArgumentException e) {
      throw new IOException("the records place their ranks wrongly: " + e.getMessage(), e);
    }
    endpoints = new Endpoints(placement, Endpoints.LOSS_ENDS_JOB);
  }

  /** Why the records may end before their ranks did; empty if the notes know of nothing. */
  List<String> shortfalls() {
    List<String> reasons = new ArrayList<>();
    if (failure == null) {
      reasons.add("the home site's gateway was killed");
    } else if (!failure.isEmpty()) {
      reasons.add("the job failed: " + failure);
    }
    if (stop != null) {
      reasons.add("the recording ended early: " + stop);
    }
    if (isCutShort()) {
      reasons.add("the disk had no room for all of it");
    }
    return reasons;
  }

  boolean isCutShort() {
    return within < spool.size();
  }

  RecordReader read(RankStream stream, int bufferBytes) {
    return new RecordReader(
        spool.open(Spool.chainOf(stream.number), within), bufferBytes, streams.size());
  }

  /** From a time of the stream's keeper to the nanoseconds since the recording began. */
  LongUnaryOperator alignment(RankStream stream) {
    ClockFit node = fit(new Clock(stream.site, false, stream.clock));
    ClockFit site = fit(new Clock(stream.site, true, 0));
    return time -> site.toOurs(node.toOurs(time)) - job.startNs();
  }

  private ClockFit fit(Clock clock) {
    ClockFit.Samples known = samples.remove(clock);
    return fits.computeIfAbsent(clock, unused -> known == null ? ClockFit.SAME : known.fit());
  }

  private static Sites sitesOf(Note.Job job, Chains spool) throws IOException {
    try {
      Sites sites = Sites.parse(job.sites().split(" ", -1));
      if (Spool.chainOf(sites.totalRanks()) == spool.count()) {
        return sites;
      }
      throw new IOException("the records are not those of the sites " + job.sites());
    } catch (IllegalArgumentException e) {
      throw new IOException("the records name their sites wrongly: " + e.getMessage(), e);
    }
  }

  private void take(Note note) throws IOException {
    if (note instanceof Note.Opened opened) {
      RankStream stream = stream(opened.stream());
      stream.launchersRank = opened.rank();
      stream.clock = opened.clock();
      stream.host = opened.host();
    } else if (note instanceof Note.Placed text) {
      placed.append(text.piece());
    } else if (note instanceof Note.Lead lead) {
      stream(lead.stream()).leadNs = lead.nanoseconds();
    } else if (note instanceof Note.Ended ended) {
      stream(ended.stream()).endedAt = OptionalLong.of(ended.time());
    } else if (note instanceof Note.NodeClock node) {
      add(new Clock(node.site(), false, node.clock()), node.trip());
    } else if (note instanceof Note.SiteClock site) {
      add(new Clock(site.site(), true, 0), site.trip());
    } else if (note instanceof Note.Stopped stopped) {
      stop = stopped.why();
    } else if (note instanceof Note.Finished finished) {
      failure = finished.failure();
    }
  }

  private void add(Clock clock, RoundTrip trip) {
    samples.computeIfAbsent(clock, unused -> new ClockFit.Samples()).add(trip);
  }

  private RankStream stream(int number) throws IOException {
    if (number < 0 || number >= streams.size()) {
      throw new IOException("the records hold a note on the unknown stream " + number);
    }
    return streams.get(number);
  }
}

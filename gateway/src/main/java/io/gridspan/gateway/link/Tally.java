package io.gridspan.gateway.link;

import io.gridspan.core.job.LinkStats;
import io.gridspan.gateway.path.PathMeter;
import java.util.BitSet;
import java.util.List;

/** The counters for one other site, which outlast its connections and links. */
final class Tally {
  final Traffic sent = new Traffic();
  final Traffic received = new Traffic();

  private final BitSet broken = new BitSet();
  private int mostStreams;
  private long breaks;
  private long recoveries;
  private long resentBytes;
  private long paddingBytes;
  private long roundTripNs;
  private double bytesPerNs;

  void onStreamUp(int number, int streams) {
    recoveries += broken.get(number) ? 1 : 0;
    broken.clear(number);
    mostStreams = Math.max(mostStreams, streams);
  }

  void onStreamLost(int number) {
    breaks++;
    broken.set(number);
  }

  void onMeasured(PathMeter meter) {
    roundTripNs = meter.roundTripNs();
    bytesPerNs = meter.isFull() ? meter.bytesPerNs() : bytesPerNs;
  }

  void countResent(long bytes) {
    resentBytes += bytes;
  }

  /** Padding is kept out of the bytes on the wire, which say how well the data was compressed. */
  void countPadding(long sentBytes, long receivedBytes) {
    paddingBytes += sentBytes;
    sent.countWire(-sentBytes);
    received.countWire(-receivedBytes);
  }

  List<LinkStats> toStats(String here, String there) {
    return List.of(sent.toStats(here, there), received.toStats(there, here));
  }

  PathStats toPathStats(String here, String there) {
    return new PathStats(
        here,
        there,
        mostStreams,
        breaks,
        recoveries,
        resentBytes,
        paddingBytes,
        roundTripNs / 1e6,
        bytesPerNs * 8e3);
  }
}

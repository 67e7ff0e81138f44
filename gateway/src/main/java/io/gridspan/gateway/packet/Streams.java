package io.gridspan.gateway.packet;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The streams that are up. The oldest is the express stream, which bulk stays off while there is
 * any other; the others take turns.
 */
final class Streams {
  private final List<Stream> all = new ArrayList<>();
  private int turn;

  void add(Stream stream) {
    all.add(stream);
  }

  void remove(Stream stream) {
    all.remove(stream);
  }

  /** The number that share the bulk. */
  int carriers() {
    return Math.max(1, all.size() - 1);
  }

  @Nullable Stream express() {
    return all.isEmpty() ? null : all.get(0);
  }

  @Nullable Stream writableExpress() {
    return all.isEmpty() || !all.get(0).isWritable() ? null : all.get(0);
  }

  boolean hasWritableCarrier() {
    return distanceToCarrier() >= 0;
  }

  @Nullable Stream nextCarrier() {
    int distance = distanceToCarrier();
    if (distance < 0) {
      return null;
    }
    Stream chosen = carrier(distance);
    turn = (turn + distance + 1) % carriers();
    return chosen;
  }

  private int distanceToCarrier() {
    for (int distance = 0; !all.isEmpty() && distance < carriers(); distance++) {
      if (carrier(distance).isWritable()) {
        return distance;
      }
    }
    return -1;
  }

  private Stream carrier(int distance) {
    return all.get(all.size() - 1 - (turn + distance) % carriers());
  }
}

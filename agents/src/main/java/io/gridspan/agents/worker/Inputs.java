package io.gridspan.agents.worker;

import io.gridspan.agents.http.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The job's input files, fetched in blocks, since programs read a few bytes at a time. */
final class Inputs {
  static final int BLOCK_BYTES = 1 << 20;
  private static final int KEPT_BLOCKS = 8;
  private static final long RETRY_MS = 500;

  /** As {@link Invitation#input}. */
  interface Source {
    byte[] fetch(int file, long start, int bytes) throws IOException;
  }

  private record Place(int file, long start) {}

  private final Source source;
  private final Map<Place, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, true);

  Inputs(Source source) {
    this.source = source;
  }

  /** Some bytes from this offset, none at the file's end, and empty if it cannot be read. */
  Optional<ByteBuffer> read(int file, long offset, int most) throws InterruptedException {
    int within = (int) (offset % BLOCK_BYTES);
    Place place = new Place(file, offset - within);
    byte[] block = blocks.get(place);
    if (block == null) {
      Optional<byte[]> fetched = download(place);
      if (fetched.isEmpty()) {
        return Optional.empty();
      }
      block = fetched.get();
      blocks.put(place, block);
      if (blocks.size() > KEPT_BLOCKS) {
        blocks.remove(blocks.keySet().iterator().next());
      }
    }
    int start = Math.min(within, block.length);
    return Optional.of(ByteBuffer.wrap(block, start, Math.min(most, block.length - start)));
  }

  private Optional<byte[]> download(Place place) throws InterruptedException {
    while (true) {
      try {
        byte[] block = source.fetch(place.file(), place.start(), BLOCK_BYTES);
        return block.length > BLOCK_BYTES ? Optional.empty() : Optional.of(block);
      } catch (IOException e) {
        if (e instanceof Refusal no && !Refusal.mayPass(e)) {
          return no.status() == 416 ? Optional.of(new byte[0]) : Optional.empty();
        }
      }
      // A short drop must not fail the read, and a long one ends the rank.
      Thread.sleep(RETRY_MS);
    }
  }
}

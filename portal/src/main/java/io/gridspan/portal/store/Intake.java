package io.gridspan.portal.store;

import io.gridspan.portal.people.Quotas;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.springframework.stereotype.Component;

/** Holds the bytes that are still arriving, in however many requests, to their owner's quota. */
@Component
public class Intake {
  private final Quotas quotas;
  private final Map<Long, AtomicLong> arriving = new ConcurrentHashMap<>();

  Intake(Quotas quotas) {
    this.quotas = quotas;
  }

  /**
   * Starts to count one transfer.
   *
   * @param announced its size if that is known, so that it can be refused before it is sent
   * @param freed the bytes that it will replace
   */
  public Meter open(long user, long announced, long freed) {
    long room = quotas.room(user) + freed;
    if (announced > room) {
      throw quotas.exceeded(user);
    }
    return new Meter(user, room);
  }

  /** Refuses the piece that does not fit. */
  public final class Meter implements LongConsumer, AutoCloseable {
    private final long user;
    private final long room;
    private final AtomicLong total;
    private long own;

    private Meter(long user, long room) {
      this.user = user;
      this.room = room;
      total = arriving.computeIfAbsent(user, unused -> new AtomicLong());
    }

    @Override
    public void accept(long bytes) {
      own += bytes;
      if (total.addAndGet(bytes) > room) {
        throw quotas.exceeded(user);
      }
    }

    @Override
    public void close() {
      total.addAndGet(-own);
    }
  }
}

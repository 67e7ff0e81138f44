package io.gridspan.portal.common;

import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.DeferredResult;

/** Lets requests wait for a change without holding a thread or a connection to the database. */
@Component
public class Changes {
  private final Map<Topic, List<CompletableFuture<Boolean>>> waiting = new HashMap<>();
  private final ExecutorService readers = Executors.newFixedThreadPool(4);

  /** Something that can change. */
  public record Topic(String kind, long id) {
    public static Topic orders(long site) {
      return new Topic("orders", site);
    }

    public static Topic job(long job) {
      return new Topic("job", job);
    }
  }

  /** Wakes those who wait, once the current transaction has committed. */
  public void announce(Topic topic) {
    Commits.afterwards(() -> take(topic).forEach(waiter -> waiter.complete(true)));
  }

  /** Reads a value; unless that is news, reads it again after the next change or the time-out. */
  public <T> DeferredResult<T> await(
      Topic topic, Duration patience, Supplier<T> read, Predicate<T> isNews) {
    DeferredResult<T> answer = new DeferredResult<>(patience.plusSeconds(60).toMillis());
    // Listening before reading misses no change in between.
    CompletableFuture<Boolean> change = listen(topic, patience);
    T first = read.get();
    if (patience.isZero() || isNews.test(first)) {
      change.complete(false);
      answer.setResult(first);
      return answer;
    }
    change.thenRunAsync(
        () -> {
          try {
            answer.setResult(read.get());
          } catch (RuntimeException e) {
            answer.setErrorResult(e);
          }
        },
        readers);
    return answer;
  }

  private synchronized CompletableFuture<Boolean> listen(Topic topic, Duration patience) {
    CompletableFuture<Boolean> change = new CompletableFuture<>();
    waiting.computeIfAbsent(topic, unused -> new ArrayList<>()).add(change);
    change.thenRun(() -> forget(topic));
    return change.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private synchronized void forget(Topic topic) {
    waiting.computeIfPresent(
        topic,
        (unused, others) -> others.removeIf(Future::isDone) && others.isEmpty() ? null : others);
  }

  private synchronized List<CompletableFuture<Boolean>> take(Topic topic) {
    return Objects.requireNonNullElse(waiting.remove(topic), List.of());
  }

  @PreDestroy
  void stop() {
    readers.shutdownNow();
  }
}

package io.gridspan.portal.guests;

import io.gridspan.core.Bell;
import io.gridspan.core.FileErrors;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.Modules;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Builds the modules that are due, a few at a time, and stops those that are wanted no longer. */
@Component
class ModuleBuilds {
  static final int AT_ONCE = 2;

  private static final Logger LOG = LoggerFactory.getLogger(ModuleBuilds.class);
  private static final Duration TICK = Duration.ofSeconds(5);

  private final Modules modules;
  private final Settings settings;
  private final BlobStore store;
  private final Bell bell = new Bell();
  private final Thread thread = new Thread(this::run, "portable builds");
  private final ExecutorService builders = Executors.newFixedThreadPool(AT_ONCE);

  /** By job: whether its build is to stop. */
  private final Map<Long, AtomicBoolean> running = new ConcurrentHashMap<>();

  private volatile boolean stopped;

  ModuleBuilds(Modules modules, Settings settings, BlobStore store) throws IOException {
    this.modules = modules;
    this.settings = settings;
    this.store = store;
    Compilation.clearLeftovers(settings);
  }

  @EventListener(ApplicationReadyEvent.class)
  void start() {
    thread.start();
  }

  @EventListener(Modules.Moved.class)
  void ring() {
    bell.ring();
  }

  @EventListener(ContextClosedEvent.class)
  void stop() throws InterruptedException {
    stopped = true;
    ring();
    thread.join(15_000);
    builders.shutdown();
    builders.awaitTermination(15, TimeUnit.SECONDS);
  }

  private void run() {
    try {
      while (!stopped) {
        try {
          dispatch();
        } catch (RuntimeException e) {
          LOG.error("the builds for portable nodes are held up: {}", e.toString());
        }
        bell.await(TICK);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void dispatch() {
    List<Long> due = modules.due();
    running.forEach((job, unwanted) -> unwanted.compareAndSet(false, !due.contains(job)));
    for (long job : due) {
      AtomicBoolean unwanted = new AtomicBoolean();
      if (running.size() < AT_ONCE && running.putIfAbsent(job, unwanted) == null) {
        builders.execute(() -> attempt(job, () -> stopped || unwanted.get()));
      }
    }
  }

  /** If the database is away, the job stays due, and the next tick builds it again. */
  private void attempt(long job, BooleanSupplier unwanted) {
    try {
      Optional<Modules.Sources> sources = modules.sources(job);
      if (sources.isPresent()) {
        build(job, sources.get(), unwanted);
      }
    } catch (RuntimeException e) {
      LOG.error("the build of job {} for portable nodes is held up: {}", job, e.toString());
      return;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      running.remove(job);
    }
    ring();
  }

  private void build(long job, Modules.Sources sources, BooleanSupplier unwanted)
      throws InterruptedException {
    try (Compilation compilation = new Compilation(settings, store, job, unwanted)) {
      Transcript said = compilation.transcript();
      try (BlobStore.Batch batch = store.batch();
          InputStream module = compilation.run(sources)) {
        modules.succeed(job, said.bytes(), batch.put(module, bytes -> {}));
      } catch (IOException | Refusal e) {
        if (!unwanted.getAsBoolean()) {
          String cause =
              e instanceof IOException io
                  ? FileErrors.describe(io)
                  : String.valueOf(e.getMessage());
          modules.fail(job, said.bytes(), cause);
        }
      }
    }
  }
}

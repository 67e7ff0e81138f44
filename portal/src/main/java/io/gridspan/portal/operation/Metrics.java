package io.gridspan.portal.operation;

import io.gridspan.core.api.JobState;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.mail.Outbox;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.sites.Presence;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.stereotype.Component;

/** The portal's own figures, beside those of the JVM, the pool and the routes. */
@Component
class Metrics implements MeterBinder {
  private final Jobs jobs;
  private final Presence presence;
  private final Outbox outbox;
  private final Settings settings;

  Metrics(Jobs jobs, Presence presence, Outbox outbox, Settings settings) {
    this.jobs = jobs;
    this.presence = presence;
    this.outbox = outbox;
    this.settings = settings;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    for (JobState state : JobState.values()) {
      if (!state.isFinal()) {
        Gauge.builder("gridspan.jobs", () -> jobs.countUnfinished(state))
            .tag("state", state.name())
            .description("Jobs that have not ended")
            .register(registry);
      }
    }
    Gauge.builder("gridspan.sites.online", presence::countOnline).register(registry);
    Gauge.builder("gridspan.mail.waiting", outbox::waiting).register(registry);
    Gauge.builder("gridspan.store.free", () -> settings.data().toFile().getUsableSpace())
        .baseUnit("bytes")
        .register(registry);
  }
}

package io.gridspan.portal.jobs;

import io.gridspan.core.api.JobState;
import io.gridspan.portal.mail.Outbox;
import io.gridspan.portal.people.People;
import io.gridspan.portal.settings.Settings;
import org.springframework.stereotype.Component;

/** The letter that tells of a job's end. */
@Component
class JobMail {
  private final Outbox outbox;
  private final People people;
  private final Settings settings;

  JobMail(Outbox outbox, People people, Settings settings) {
    this.outbox = outbox;
    this.people = people;
    this.settings = settings;
  }

  void tellOwner(Job job) {
    if (!outbox.isEnabled() || !isWanted(job)) {
      return;
    }
    String outcome = job.state == JobState.SUCCEEDED ? "succeeded" : "failed";
    outbox.add(
        people.get(job.ownerId).email(),
        "gridspan job %d %s: %s".formatted(job.id, outcome, job.name),
        String.join(
            "\n",
            "Your job %d, %s, has %s.".formatted(job.id, job.name, outcome),
            job.detail.isEmpty() ? "" : "\n" + job.detail + "\n",
            "Sites: " + job.sites,
            "Exit status: " + job.exitStatus,
            "Output and results: " + settings.publicUrl() + "/jobs/" + job.id,
            ""));
  }

  private static boolean isWanted(Job job) {
    return switch (job.request().mail()) {
      case ALWAYS -> job.state != JobState.CANCELLED;
      case FAILURE -> job.state == JobState.FAILED;
      case NEVER -> false;
    };
  }
}

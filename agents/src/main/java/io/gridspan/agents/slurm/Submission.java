package io.gridspan.agents.slurm;

import io.gridspan.agents.host.Finished;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What became of a call of sbatch. */
public sealed interface Submission {
  /** The cluster is empty unless the job went to another. */
  record Taken(String id, String cluster) implements Submission {}

  record Refused(String complaint) implements Submission {}

  /** No answer came, and Slurm may have taken the job all the same. */
  record Unsure(String complaint) implements Submission {}

  /** A site's submit filter may print more than the id. */
  static Submission of(Finished sbatch) {
    Matcher id =
        Pattern.compile("(?m)^(?:Submitted batch job )?([0-9]{1,18})(?:;([\\w.-]+))?\\s*$")
            .matcher(sbatch.out());
    if (sbatch.status() == 0 && id.find()) {
      return new Taken(id.group(1), Objects.requireNonNullElse(id.group(2), ""));
    }
    boolean unanswered =
        Pattern.compile(
                "(?i)timed out|zero bytes|(send|receive|shutdown) failure|connection reset|unexpected message")
            .matcher(sbatch.complaint())
            .find();
    // Above 128 it was killed, at a moment that nobody knows.
    return unanswered || sbatch.status() == 0 || sbatch.status() > 128
        ? new Unsure(sbatch.complaint())
        : new Refused(sbatch.complaint());
  }
}

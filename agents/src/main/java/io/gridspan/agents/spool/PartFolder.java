package io.gridspan.agents.spool;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.OutputKind;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The files of one part. A job can write only in {@link #work}, and read only that and {@link
 * #run}.
 */
public record PartFolder(Path path) {
  public String id() {
    return path.getFileName().toString();
  }

  /** The job's own folder. */
  public Path work() {
    return path.resolve("work");
  }

  /** Scripts and the job file. */
  public Path run() {
    return path.resolve("run");
  }

  public Path jobFile() {
    return run().resolve("job");
  }

  /** Exists from just before a batch job is submitted, and holds what the batch job writes. */
  public Path batch() {
    return path.resolve("batch");
  }

  /** Shared by all parts of the agent. */
  public Path slurmListings() {
    return path.resolve("../../slurm").normalize();
  }

  /** A link to the part's folder in this node's /tmp. */
  public Path nodeFolderLink() {
    return path.resolve("node-folder");
  }

  public Path output(OutputKind kind) {
    return path.resolve(kind.name().toLowerCase(Locale.ROOT));
  }

  /** Where the first site's supervisor records the job. */
  public Path trace() {
    return path.resolve("trace");
  }

  public Path baseline() {
    return path.resolve("baseline");
  }

  public Path claim() {
    return path.resolve("claim");
  }

  public Seat seat() {
    return new Seat(path.resolve("supervisor"));
  }

  public JsonFile<Assignment> assignment() {
    return new JsonFile<>(path.resolve("assignment"), Assignment.class);
  }

  public JsonFile<Orders.Order> order() {
    return new JsonFile<>(path.resolve("order"), Orders.Order.class);
  }

  public JsonFile<Report> report() {
    return new JsonFile<>(path.resolve("report"), Report.class);
  }
}

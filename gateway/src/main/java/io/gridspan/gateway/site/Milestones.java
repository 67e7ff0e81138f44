package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import java.util.concurrent.CompletableFuture;

/** The moments near a job's end that its launcher waits for. {@link Gateway} describes each. */
final class Milestones {
  final CompletableFuture<Boolean> stopping = new CompletableFuture<>();
  final CompletableFuture<Void> complaintsExpected = new CompletableFuture<>();
  final CompletableFuture<Outcome> ownOutcome = new CompletableFuture<>();
  final CompletableFuture<Gateway.Report> report = new CompletableFuture<>();

  /** Only a world of its own reaches this one. */
  final CompletableFuture<Void> ranksGone = new CompletableFuture<>();
}

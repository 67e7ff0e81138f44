package io.gridspan.agents.worker;

import io.gridspan.agents.http.Refusal;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where cores wait for the job to be open. The first compiles its program for all. */
final class Doorstep {
  private static final long PAUSE_MS = 500;
  private static final int FIRST_TRIES = 4;

  private final Invitation invitation;
  private final long memoryBytes;
  private final Consumer<String> log;
  private @Nullable Program program;
  private @Nullable Closed closed;
  private String lastSaid = "";

  /** No rank can attach any more. */
  static final class Closed extends Exception {
    final Ending ending;

    Closed(Ending ending) {
      super(ending.text());
      this.ending = ending;
    }
  }

  Doorstep(Invitation invitation, long memoryBytes, Consumer<String> log) {
    this.invitation = invitation;
    this.memoryBytes = memoryBytes;
    this.log = log;
  }

  /** A portal that has never answered is more likely a wrong address, and is given up on soon. */
  Invitation.Job firstContact() throws Closed, InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        Invitation.Job job = invitation.job();
        if (job.state().isFinal()) {
          throw refused("job " + job.id() + " has ended, and this invitation with it");
        }
        return job;
      } catch (IOException e) {
        if (Invitation.isRevoked(e)) {
          throw refused("this invitation is wrong or has been revoked; ask for a new one");
        }
        if (tries == FIRST_TRIES || !Refusal.mayPass(e)) {
          throw refused(absence(e) + "; check the URL");
        }
      }
      Thread.sleep(PAUSE_MS);
    }
  }

  /** Waits without limit, also for a portal that is away. */
  synchronized Program awaitOpen() throws Closed, InterruptedException {
    while (closed == null) {
      Optional<Ending> verdict;
      try {
        Invitation.Job job = invitation.job();
        verdict = Invitation.verdictOn(job);
        if (verdict.isEmpty() && job.open()) {
          lastSaid = "";
          if (program == null) {
            program = new Program(invitation.module(), memoryBytes);
          }
          return program;
        }
        if (verdict.isEmpty()) {
          sayOnce("waiting for the job to open");
        }
      } catch (IOException e) {
        verdict = Invitation.verdictOn(e);
        if (verdict.isEmpty()) {
          sayOnce(absence(e) + "; trying again");
        }
      } catch (IllegalArgumentException e) {
        verdict = Optional.of(Ending.failed("cannot run the job's program: " + e.getMessage()));
      }
      closed = verdict.map(Closed::new).orElse(null);
      if (closed == null) {
        // The other cores stay outside meanwhile, so that only one asks.
        Thread.sleep(PAUSE_MS);
      }
    }
    throw closed;
  }

  private String absence(IOException failure) {
    String why = failure instanceof UnknownHostException ? "unknown host" : failure.getMessage();
    return "no answer from the portal at " + invitation.portal() + ": " + why;
  }

  private void sayOnce(String message) {
    if (!message.equals(lastSaid)) {
      lastSaid = message;
      log.accept(message);
    }
  }

  private static Closed refused(String text) {
    return new Closed(Ending.failed(text));
  }
}

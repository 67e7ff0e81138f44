package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.global.Attendance.Presence;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import java.util.BitSet;
import java.util.function.Consumer;

/** A rank's {@code GET}, until it is answered. First the sites are asked which has the name. */
final class Search {
  private final FileMessage request;
  private final Consumer<FileMessage> reply;
  private final Attendance attendance;
  private final GlobalFiles.Post post;
  private final Consumer<String> log;
  private final long sinceNs;
  private final BitSet publishers = new BitSet();
  private int unanswered;
  private boolean isConcluded;
  private boolean isAnswered;
  private boolean hasExplained;

  Search(
      FileMessage request,
      Consumer<FileMessage> reply,
      Attendance attendance,
      GlobalFiles.Post post,
      Consumer<String> log,
      long nowNs) {
    this.request = request;
    this.reply =
        answer -> {
          isAnswered = true;
          reply.accept(answer);
        };
    this.attendance = attendance;
    this.post = post;
    this.log = log;
    sinceNs = nowNs;
  }

  /** Asks whether a site publishes the name. */
  static FileMessage lookup(String name) {
    return new FileMessage(Op.LOOKUP).detail(FileMessage.GLOBAL).words(name);
  }

  static boolean isFound(FileMessage answer) {
    return !answer.isFailure() && answer.value() != 0;
  }

  boolean isAnswered() {
    return isAnswered;
  }

  void ask(int site) {
    if (!isConcluded && attendance.isLinked(site)) {
      unanswered++;
      post.ask(
          site,
          lookup(request.word(0)),
          answer -> {
            unanswered--;
            publishers.set(site, isFound(answer));
          });
    }
  }

  void advance(long nowNs) {
    if (!isConcluded && isOver(nowNs)) {
      isConcluded = true;
      conclude();
    } else if (!hasExplained && unanswered == 0 && nowNs - sinceNs > GlobalFiles.QUIET_NS) {
      hasExplained = true;
      log.accept(
          "site %s is waiting for %s '%s'"
              .formatted(attendance.ownName(), awaited(), request.word(0)));
    }
  }

  private String awaited() {
    if (!isConcluded) {
      return "site "
          + attendance.namesOf(attendance.sitesThatAre(Presence.AWAITED))
          + ", which may publish";
    }
    return request.word(3).equals("1")
        ? "site " + attendance.namesOf(publishers) + " to lend"
        : "all " + request.word(3) + " applications to ask for their stripes of";
  }

  private boolean isOver(long nowNs) {
    return unanswered == 0 && (!publishers.isEmpty() || !attendance.awaitsSite(sinceNs, nowNs));
  }

  private void conclude() {
    if (publishers.cardinality() == 1) {
      post.ask(publishers.nextSetBit(0), request, reply);
    } else {
      reply.accept(FileMessage.failure(publishers.isEmpty() ? unknown() : ambiguous()));
    }
  }

  private Fault unknown() {
    BitSet awaited = attendance.sitesThatAre(Presence.AWAITED);
    BitSet gone = attendance.sitesThatAre(Presence.GONE, Presence.LOST);
    String text = "no site publishes '" + request.word(0) + "'; see --publish";
    if (!awaited.isEmpty()) {
      text +=
          ". Site %s did not come in %d s"
              .formatted(attendance.namesOf(awaited), attendance.patience().toSeconds());
    }
    if (!gone.isEmpty()) {
      text += ". Site " + attendance.namesOf(gone) + " is gone";
    }
    return new Fault(Fault.NO_SUCH_FILE, text);
  }

  private Fault ambiguous() {
    return new Fault(
        Fault.BAD_FILE,
        "sites %s all publish '%s'; name the one that has it, as in --publish NAME@SITE=PATH"
            .formatted(attendance.namesOf(publishers), request.word(0)));
  }
}

package io.gridspan.gateway.files.global;

import io.gridspan.core.job.IoMode;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.wire.ProtocolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Lends this site's published files. No request names a path. It is for one thread. */
public final class Publisher {
  private static final int MAX_LOANS = 16_384;
  private static final int MAX_LINKS = 40;

  private final Publications publications;
  private final Sites sites;
  private final int self;
  private final FileTally tally;
  private final Executor disk;
  private final Executor own;
  private final Map<String, Meeting> meetings = new HashMap<>();
  private final Map<Integer, Loan> loans = new HashMap<>();

  /** A site that is started again must not take its predecessor's loans for its own. */
  private int lastLoan = ThreadLocalRandom.current().nextInt(1 << 30);

  private int merges;

  /** The disk's executor may block, and runs its tasks in order. The other is the caller's. */
  public Publisher(
      Publications publications,
      Sites sites,
      int self,
      FileTally tally,
      Executor disk,
      Executor own) {
    this.publications = publications;
    this.sites = sites;
    this.self = self;
    this.tally = tally;
    this.disk = disk;
    this.own = own;
  }

  /** The request comes from that site. A get of stripes and a commit are answered later. */
  void handle(int from, FileMessage request, long nowNs, Consumer<FileMessage> reply) {
    if (request.op == Op.LOOKUP) {
      boolean isHere = publications.find(self, request.word(0)).isPresent();
      reply.accept(FileMessage.answer().value(isHere ? 1 : 0));
    } else if (request.op == Op.GET) {
      meet(Claim.of(from, request, reply), nowNs);
    } else {
      Loan loan = loans.get(request.file());
      try {
        if (loan == null) {
          throw new Fault(
              Fault.IO, "the site has been started again, or has given up on the borrower");
        }
        serve(from, loan, request, reply);
      } catch (IOException e) {
        reply.accept(failure(loan == null ? "the global file" : loan.claim.name(), e));
      }
    }
  }

  void advance(long nowNs) {
    for (Meeting meeting : List.copyOf(meetings.values())) {
      if (nowNs - meeting.sinceNs > publications.patience().toNanos()) {
        String cause =
            "application %d of %d did not ask for its stripes within %d s; see --publish-wait"
                .formatted(
                    meeting.missing().get(0),
                    meeting.claims.get(0).applications(),
                    publications.patience().toSeconds());
        cancel(meeting, new Fault(Fault.IO, cause));
      }
    }
  }

  /** Ends the meetings from before that time in which all the ranks that are left wait. */
  void cancelHopeless(long ranksLeft, long beforeNs) {
    for (Meeting meeting : List.copyOf(meetings.values())) {
      if (meeting.ranks() >= ranksLeft && beforeNs - meeting.sinceNs >= 0) {
        String cause =
            "application %d of %d cannot ask for its stripes, since all other ranks have ended"
                .formatted(meeting.missing().get(0), meeting.claims.get(0).applications());
        cancel(meeting, new Fault(Fault.IO, cause));
      }
    }
  }

  /**
   * Its open requests have failed, but it may come back. Its journals stay too, since a release
   * that had no request under way goes on unaware.
   */
  void onLinkLost(int site) {
    for (Meeting meeting : List.copyOf(meetings.values())) {
      if (meeting.claims.stream().anyMatch(claim -> claim.site() == site)) {
        String cause = "the application at site " + sites.name(site) + " is gone";
        cancel(meeting, new Fault(Fault.IO, cause));
      }
    }
  }

  /** Its applications need nothing more. */
  void onSiteLeft(int site) {
    onLinkLost(site);
    Map.copyOf(loans)
        .forEach(
            (number, loan) -> {
              if (loan.claim.site() == site) {
                end(number);
              }
            });
  }

  boolean hasFiles() {
    return !publications.at(self).isEmpty();
  }

  List<String> names() {
    return publications.at(self).stream().map(Publications.Entry::name).toList();
  }

  boolean isMerging() {
    return merges > 0;
  }

  void close() {
    for (Loan loan : loans.values()) {
      loan.dropChanges();
      loan.base.close();
    }
  }

  private void meet(Claim claim, long nowNs) {
    if (claim.applications() == 1) {
      lend(claim, Stripes.WHOLE);
      return;
    }
    Meeting meeting = meetings.computeIfAbsent(claim.name(), unused -> new Meeting(nowNs));
    try {
      meeting.add(claim);
    } catch (Fault disagreement) {
      cancel(meeting, disagreement);
      return;
    }
    if (meeting.missing().isEmpty()) {
      meetings.remove(claim.name());
      meeting.claims.forEach(each -> lend(each, meeting.stripesOf(each)));
    }
  }

  private void cancel(Meeting meeting, Fault fault) {
    meetings.values().remove(meeting);
    meeting.claims.forEach(claim -> claim.reply().accept(failure(claim.name(), fault)));
  }

  private void lend(Claim claim, Stripes stripes) {
    try {
      Publications.Entry entry =
          publications.find(self, claim.name()).orElseThrow(() -> new NoSuchFileException(""));
      if (loans.size() == MAX_LOANS) {
        throw new Fault(Fault.IO, "the site has lent " + MAX_LOANS + " files already");
      }
      refuseOriginalAsCopy(claim);
      Path path = followed(entry.path());
      if (!Files.exists(entry.isWritable() ? path.resolveSibling("") : path)) {
        throw new NoSuchFileException(path.toString());
      }
      IoMode mode = stripes.equals(Stripes.WHOLE) ? IoMode.COPY : IoMode.COMPACT;
      FileTally.Entry counts = tally.of(claim.name(), sites.name(self), mode);
      Loan loan = new Loan(claim, path, entry.isWritable(), stripes, counts);
      loans.put(++lastLoan, loan);
      FileMessage answer = FileMessage.answer().file(lastLoan).home(self);
      claim.reply().accept(answer.value(loan.shareBytes()).changes(entry.isWritable() ? 1 : 0));
    } catch (IOException e) {
      claim.reply().accept(failure(claim.name(), e));
    }
  }

  /** Sites may share a disk under different paths, so only the mark can tell. */
  private void refuseOriginalAsCopy(Claim claim) throws IOException {
    for (Publications.Entry entry : publications.at(self)) {
      Path path = followed(entry.path());
      if (Files.exists(path.resolveSibling("." + path.getFileName() + "." + claim.token()))) {
        throw new Fault(
            Fault.FILE_EXISTS,
            "the local name is the very file that is published as " + entry.name());
      }
    }
  }

  /** A release replaces what a link leads to, which need not exist, and not the link. */
  private static Path followed(Path path) throws IOException {
    for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(path); links++) {
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return path;
  }

  private void serve(int from, Loan loan, FileMessage request, Consumer<FileMessage> reply)
      throws IOException {
    switch (request.op) {
      case READ -> {
        byte[] data = loan.read(request.runs());
        loan.tally.onRead(from == self ? 0 : data.length);
        reply.accept(new FileMessage(Op.DATA).data(data));
        return;
      }
      case WRITE -> {
        loan.changes().add(request.runs(), request.data());
        if (from != self) {
          loan.tally.onWritten(request.runs());
        }
      }
      case COMMIT -> {
        if (request.value() >= 0) {
          commit(loan, request.value(), reply);
          return;
        }
        loan.dropChanges();
      }
      case CLOSE -> end(request.file());
      default -> throw new ProtocolException("a request that no publisher takes: " + request.op);
    }
    reply.accept(FileMessage.answer());
  }

  private void commit(Loan loan, long copyBytes, Consumer<FileMessage> reply) throws IOException {
    Journal changes = loan.takeChanges();
    merges++;
    disk.execute(
        () -> {
          FileMessage answer = merge(loan, copyBytes, changes);
          own.execute(
              () -> {
                merges--;
                reply.accept(answer);
              });
        });
  }

  private FileMessage merge(Loan loan, long copyBytes, Journal changes) {
    try (changes) {
      new Merge(loan.path, loan.base, loan.stripes, copyBytes).run(changes);
      return FileMessage.answer();
    } catch (IOException e) {
      return failure(loan.claim.name(), e);
    } catch (RuntimeException e) {
      return failure(loan.claim.name(), new Fault(Fault.IO, e.toString()));
    }
  }

  private void end(int number) {
    Loan loan = loans.remove(number);
    if (loan != null) {
      loan.dropChanges();
      // After any merge that still reads it.
      disk.execute(loan.base::close);
    }
  }

  private FileMessage failure(String name, IOException cause) {
    return FileMessage.failure(Fault.about(name + " at site " + sites.name(self), cause));
  }
}

package io.gridspan.gateway.files.staging;

import io.gridspan.core.job.JobPath;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.proxy.Exports;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.PackedIo;
import io.gridspan.gateway.wire.ProtocolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The home's part in staging: it lists inputs, and takes in results. It is for one thread. */
public final class Reception {
  /** So that the longest paths still fit in a frame. */
  private static final int FILES_PER_LIST = 200;

  private record Delivery(int site, String name, Draft draft) {}

  private final Sites sites;
  private final int self;
  private final Exports exports;
  private final Patterns results;
  private final Consumer<String> log;
  private final Map<String, List<String>> listings = new HashMap<>();

  /** Their numbers are negative, unlike those of the proxy's files. */
  private final Map<Integer, Delivery> deliveries = new HashMap<>();

  private final List<Consumer<Snapshot>> waiting = new ArrayList<>();
  private @Nullable Snapshot before;
  private int lastDelivery;

  public Reception(Sites sites, int self, Exports exports, Patterns results, Consumer<String> log) {
    this.sites = sites;
    this.self = self;
    this.exports = exports;
    this.results = results;
    this.log = log;
  }

  public static boolean takes(FileMessage request) {
    return request.op == Op.LIST || request.op == Op.DELIVER || request.file() < 0;
  }

  public void handle(int site, FileMessage request, Consumer<FileMessage> reply) {
    String name = request.file() < 0 ? find(request).name() : request.word(0);
    try {
      switch (request.op) {
        case LIST -> reply.accept(list(name, (int) request.value()));
        case DELIVER -> reply.accept(start(site, name, request.word(1)));
        case WRITE -> {
          PackedIo.write(find(request).draft().channel, request.runs(), request.data());
          reply.accept(FileMessage.answer());
        }
        case COMMIT -> {
          waiting.add(snapshot -> reply.accept(commit(request, snapshot)));
          if (before != null) {
            admit(before);
          }
        }
        default -> throw new ProtocolException("a staging request of the type " + request.op);
      }
    } catch (IOException e) {
      reply.accept(failure(name, e));
    } catch (IllegalArgumentException e) {
      reply.accept(failure(name, new Fault(Fault.BAD_FILE, String.valueOf(e.getMessage()))));
    }
  }

  /** Results wait until this site's ranks have ended, since those may write the same names. */
  public void admit(Snapshot snapshot) {
    before = snapshot;
    waiting.forEach(commit -> commit.accept(snapshot));
    waiting.clear();
  }

  public void close() {
    deliveries.values().forEach(delivery -> delivery.draft().close());
  }

  private FileMessage list(String pattern, int first) throws IOException {
    List<String> entries = listings.get(pattern);
    if (entries == null) {
      entries = new ArrayList<>();
      for (String path : new Patterns(List.of(pattern)).find(exports.directory()).keySet()) {
        try {
          entries.add(Draft.permissionsOf(exports.resolve(path)) + " " + JobPath.normalize(path));
        } catch (IOException e) {
          throw path.equals(pattern) ? e : Fault.about(path, e);
        }
      }
      listings.put(pattern, entries);
    }
    return FileMessage.answer()
        .value(entries.size())
        .words(entries.stream().skip(first).limit(FILES_PER_LIST).toArray(String[]::new));
  }

  private FileMessage start(int site, String name, String permissions) throws IOException {
    if (!results.includes(JobPath.normalize(name))) {
      throw new Fault(Fault.ACCESS, "no --stage-out names it there; give each site the same");
    }
    Path folder = exports.directory();
    for (Path step : Path.of(name).resolveSibling("")) {
      folder = Files.createDirectories(exports.resolve(folder.resolve(step).toString()));
    }
    Draft draft = new Draft(exports.resolve(name), permissions);
    deliveries.put(--lastDelivery, new Delivery(site, name, draft));
    return FileMessage.answer().file(lastDelivery);
  }

  /** A result replaces what an earlier job left, and never another result of this job. */
  private FileMessage commit(FileMessage request, Snapshot snapshot) {
    Delivery delivery = find(request);
    deliveries.remove(request.file());
    String site = sites.name(delivery.site());
    try (Draft draft = delivery.draft()) {
      String name = delivery.name();
      Path target = exports.resolve(name);
      while (Files.exists(target)
          && !snapshot.isUnchanged(name, Files.readAttributes(target, BasicFileAttributes.class))) {
        if (Files.isRegularFile(target) && Files.mismatch(target, draft.path) < 0) {
          break;
        }
        name += "." + site;
        target = exports.resolve(name);
      }
      draft.durablyBecomes(target);
      if (!name.equals(delivery.name())) {
        log.accept(
            "several sites wrote %s; site %s's is %s".formatted(delivery.name(), site, name));
      }
      return FileMessage.answer();
    } catch (IOException e) {
      return failure(delivery.name(), e);
    }
  }

  private Delivery find(FileMessage request) {
    Delivery delivery = deliveries.get(request.file());
    if (delivery == null) {
      throw new ProtocolException("a part of a result that is not being delivered");
    }
    return delivery;
  }

  private FileMessage failure(String name, IOException cause) {
    return FileMessage.failure(Fault.about(name + " at site " + sites.name(self), cause));
  }
}

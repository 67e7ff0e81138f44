package io.gridspan.gateway.files.proxy;

import io.gridspan.core.job.IoMode;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import io.gridspan.gateway.wire.ProtocolException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Serves this site's files to other sites' gateways, and to its own ranks. It is for one thread.
 */
public final class FileProxy {
  private static final int MAX_OPEN_FILES = 16_384;

  private final int self;
  private final String site;
  private final Exports exports;
  private final FileTally tally;
  private final Syncs syncs;
  private final Map<Integer, HomeFile> files = new HashMap<>();
  private final Map<Path, HomeFile.Shared> shared = new HashMap<>();
  private int lastFile;

  /** The disk's executor may block, and runs its tasks in order. The other is the caller's. */
  public FileProxy(
      int self, String site, Exports exports, FileTally tally, Executor disk, Executor own) {
    this.self = self;
    this.site = site;
    this.exports = exports;
    this.tally = tally;
    syncs = new Syncs(disk, own);
  }

  /** Where an open file is. */
  public Path pathOf(int file) {
    return find(file).path;
  }

  /** The request comes from that site. Only a sync and a lock are answered later. */
  public void handle(int from, FileMessage request, Consumer<FileMessage> reply) {
    String name = "";
    try {
      switch (request.op) {
        case OPEN -> {
          name = request.word(0);
          reply.accept(open(request));
        }
        case DELETE -> {
          name = request.word(0);
          exports.delete(name);
          reply.accept(FileMessage.answer());
        }
        default -> {
          if (request.op == Op.READ && !files.containsKey(request.file())) {
            throw new Fault(Fault.BAD_FILE, "it was closed while another site still read ahead");
          }
          HomeFile file = find(request.file());
          name = file.name;
          serve(from, file, request, reply);
        }
      }
    } catch (IOException e) {
      reply.accept(failure(name, e));
    } catch (NonReadableChannelException | NonWritableChannelException e) {
      reply.accept(failure(name, new Fault(Fault.ACCESS, "it was not opened for that")));
    }
  }

  public void close() {
    for (HomeFile file : files.values()) {
      try {
        release(file);
      } catch (IOException nobodyToTell) {
        // The job is over, and what it synced is on the disk.
      }
    }
    files.clear();
  }

  private void serve(int from, HomeFile file, FileMessage request, Consumer<FileMessage> reply)
      throws IOException {
    switch (request.op) {
      case READ -> {
        // A rank has no cache that would know where the file ends.
        Runs runs = from == self ? request.runs().before(file.channel.size()) : request.runs();
        reply.accept(file.read(runs).element(request.element()));
        file.tally.onRead(from == self ? 0 : runs.bytes());
        return;
      }
      case WRITE -> {
        file.write(from, request);
        file.tally.onWritten(from == self ? new Runs() : request.runs());
        syncs.startIfDue(file.syncs);
      }
      case FLUSH -> {
        if (request.has(FileMessage.WROTE_DIRECTLY)) {
          file.onChange(0);
        }
        if (request.has(FileMessage.DURABLE)) {
          syncs.sync(
              file.syncs,
              failure ->
                  reply.accept(
                      failure.map(e -> failure(file.name, e)).orElseGet(() -> state(from, file))));
          return;
        }
      }
      case LOCK -> {
        file.lock(() -> reply.accept(state(from, file)));
        return;
      }
      case UNLOCK -> file.unlock();
      case RESIZE -> file.resize(Math.max(0, request.value()));
      case ALLOCATE -> file.allocate(request.value());
      case POINTER_ADD -> {
        reply.accept(FileMessage.answer().value(file.pointer));
        file.pointer += request.value();
        return;
      }
      case POINTER_SET -> file.pointer = request.value();
      case CLOSE -> {
        files.remove(request.file());
        release(file);
        reply.accept(FileMessage.answer());
        return;
      }
      default -> throw new ProtocolException("a file request that no proxy takes: " + request.op);
    }
    reply.accept(file.state(from));
  }

  private FileMessage open(FileMessage request) throws IOException {
    if (files.size() == MAX_OPEN_FILES) {
      throw new Fault(Fault.IO, "the job has " + MAX_OPEN_FILES + " files open there already");
    }
    IoMode asked = IoMode.named(request.word(1));
    Path path = exports.resolve(request.word(0));
    FileChannel channel = exports.open(path, options(request));
    long size = channel.size();
    IoMode mode = asked == IoMode.AUTO ? ModeChoice.of(request, size) : asked;
    HomeFile.Shared common = shared.computeIfAbsent(path, unused -> new HomeFile.Shared());
    common.openings++;
    String name = exports.shown(path);
    // Staging opens files too, but has no mode to report.
    FileTally counted = request.has(FileMessage.STAGES) ? new FileTally() : tally;
    HomeFile file =
        new HomeFile(path, name, channel, request.detail(), common, counted.of(name, site, mode));
    file.pointer = request.has(FileMessage.APPENDS) ? size : 0;
    files.put(++lastFile, file);
    return file.state(self).file(lastFile).home(self).words(name, mode.word(), site);
  }

  private static Set<OpenOption> options(FileMessage request) {
    Set<OpenOption> options = new HashSet<>();
    if (request.has(FileMessage.READS)) {
      options.add(StandardOpenOption.READ);
    }
    if (request.has(FileMessage.WRITES)) {
      options.add(StandardOpenOption.WRITE);
    }
    if (request.has(FileMessage.CREATES)) {
      options.add(
          request.has(FileMessage.EXCLUSIVE)
              ? StandardOpenOption.CREATE_NEW
              : StandardOpenOption.CREATE);
    }
    return options;
  }

  private void release(HomeFile file) throws IOException {
    if (--file.shared.openings == 0) {
      shared.remove(file.path);
    }
    file.channel.close();
    if (file.deletesOnClose) {
      exports.delete(file.path.toString());
    }
  }

  private HomeFile find(int number) {
    HomeFile file = files.get(number);
    if (file == null) {
      throw new ProtocolException("a request for file " + number + ", which is not open");
    }
    return file;
  }

  private FileMessage state(int from, HomeFile file) {
    try {
      return file.state(from);
    } catch (IOException e) {
      return failure(file.name, e);
    }
  }

  private FileMessage failure(String name, IOException cause) {
    return FileMessage.failure(Fault.about(name + " at site " + site, cause));
  }
}

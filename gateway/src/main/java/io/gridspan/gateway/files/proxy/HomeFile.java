package io.gridspan.gateway.files.proxy;

import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.PackedIo;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** One opening of a file at its home, which all the ranks that opened it together share. */
final class HomeFile {
  /** What is common to all openings of one file. */
  static final class Shared {
    int openings;
    int changes;
  }

  final Path path;
  final String name;
  final FileChannel channel;
  final Shared shared;
  final FileTally.Entry tally;
  final Syncs.State syncs;
  final boolean deletesOnClose;

  /** The shared file pointer, in the view's elements. */
  long pointer;

  private final Map<Integer, Integer> changesBySite = new HashMap<>();

  /** Who holds the lock of atomic mode comes first. Each is told when that is so. */
  private final ArrayDeque<Runnable> lockers = new ArrayDeque<>();

  HomeFile(
      Path path,
      String name,
      FileChannel channel,
      int flags,
      Shared shared,
      FileTally.Entry tally) {
    this.path = path;
    this.name = name;
    this.channel = channel;
    this.shared = shared;
    this.tally = tally;
    deletesOnClose = (flags & FileMessage.DELETES_ON_CLOSE) != 0;
    syncs = new Syncs.State(channel, (flags & FileMessage.CREATES) == 0 ? null : path.getParent());
  }

  /** What lies after the file's end reads as zeros: the reader may have written beyond it. */
  FileMessage read(Runs runs) throws IOException {
    byte[] data = new byte[(int) runs.bytes()];
    for (Runs.Segment segment : runs.segments()) {
      PackedIo.read(channel, segment.page(), segment.extents(), data, segment.at());
    }
    return new FileMessage(Op.DATA).data(data);
  }

  void write(int site, FileMessage request) throws IOException {
    onChange(request.data().length);
    changesBySite.merge(site, 1, Integer::sum);
    PackedIo.write(channel, request.runs(), request.data());
  }

  void onChange(long bytes) {
    shared.changes++;
    syncs.onWritten(bytes);
  }

  void resize(long size) throws IOException {
    onChange(0);
    if (size > channel.size()) {
      PackedIo.write(channel, size - 1, new byte[1], 0, 1);
    } else {
      channel.truncate(size);
    }
  }

  /** Extends it with zeros that are written out, so that the disk has room for them. */
  void allocate(long size) throws IOException {
    onChange(0);
    byte[] zeros = new byte[1 << 20];
    for (long at = channel.size(); at < size; at += zeros.length) {
      PackedIo.write(channel, at, zeros, 0, (int) Math.min(zeros.length, size - at));
    }
  }

  /** Its size, and a count of the changes that did not come through this site's cache. */
  FileMessage state(int site) throws IOException {
    return FileMessage.answer()
        .value(channel.size())
        .changes(shared.changes - changesBySite.getOrDefault(site, 0));
  }

  void lock(Runnable onLocked) {
    lockers.add(onLocked);
    if (lockers.size() == 1) {
      onLocked.run();
    }
  }

  void unlock() {
    lockers.poll();
    if (!lockers.isEmpty()) {
      lockers.element().run();
    }
  }
}

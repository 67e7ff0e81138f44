package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.staging.Draft;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.PackedIo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;

/**
 * Puts one release's changes into a published file, which others may have changed meanwhile. It
 * works on a draft that takes the file's place when it is whole, so a failure changes nothing.
 *
 * @param base what the application got
 * @param copyBytes the size of its copy now
 */
record Merge(Path path, Version base, Stripes stripes, long copyBytes) {
  private static final int CHUNK_BYTES = 1 << 20;

  void run(Journal changes) throws IOException {
    try (Version current = new Version(path);
        Draft draft = new Draft(path, current.exists() ? "rw-------" : "rw-rw-rw-")) {
      base.requireUnwritten(path);
      long size = sizeAfter(current);
      if (current.exists()) {
        inheritAccess(draft.path);
      }
      current.copyTo(draft.channel);
      forGrowthOfBoth(current, (position, zeros) -> stripes.write(draft.channel, position, zeros));
      changes.replay((position, data) -> apply(draft.channel, position, data));
      forGrowthOfBoth(
          current, (position, zeros) -> compare(draft.channel, current, position, zeros.length));
      if (draft.channel.size() < size) {
        PackedIo.write(draft.channel, size - 1, new byte[1], 0, 1);
      }
      draft.channel.truncate(size).force(false);
      base.requireUnwritten(path);
      if (!current.isStillAt(path)) {
        throw new Fault(Fault.CONFLICT, "another program changed it during the release");
      }
      draft.durablyBecomes(path);
    } catch (ArithmeticException e) {
      throw new Fault(Fault.QUOTA, "it would be larger than any file can be");
    }
  }

  private long sizeAfter(Version current) throws IOException {
    boolean shrinks = copyBytes < stripes.shareOf(base.size);
    if (shrinks && !stripes.equals(Stripes.WHOLE)) {
      throw new Fault(
          Fault.BAD_FILE,
          "a copy of stripes cannot shrink, since others' stripes lie between them");
    }
    long size = stripes.fileBytesFor(copyBytes);
    boolean isCut = shrinks || current.size < base.size;
    if (isCut && current.size != size && !base.isStillAt(path)) {
      throw new Fault(Fault.CONFLICT, "one application has cut it short, and another changed it");
    }
    return shrinks ? size : Math.max(size, current.size);
  }

  /**
   * Gives zeros for the part that both the copy and the file have gained. A journal leaves out the
   * zeros there, but they count as written, or the numbers 1 and 256 would merge into 257.
   */
  private void forGrowthOfBoth(Version current, Journal.Reader reader) throws IOException {
    long end = Math.min(copyBytes, stripes.shareOf(current.size));
    for (long at = stripes.shareOf(base.size); at < end; at += CHUNK_BYTES) {
      reader.onPiece(at, new byte[(int) Math.min(CHUNK_BYTES, end - at)]);
    }
  }

  private void compare(FileChannel draft, Version current, long position, int length)
      throws IOException {
    byte[] ours = stripes.read(draft, position, length);
    byte[] theirs = current.read(stripes, position, length);
    // An application that adds stripes fills those of the others with zeros.
    boolean mayBeFilled = !stripes.equals(Stripes.WHOLE);
    for (int at = 0; at < length; at++) {
      if (ours[at] != theirs[at] && !(mayBeFilled && theirs[at] == 0)) {
        throw conflictAt(position + at, "added");
      }
    }
  }

  private Fault conflictAt(long position, String how) {
    return new Fault(
        Fault.CONFLICT,
        "byte %d was also %s in another copy, with another value"
            .formatted(stripes.fileBytesFor(position + 1) - 1, how));
  }

  /** A piece may hold bytes that have not changed. Those must not undo another's changes. */
  private void apply(FileChannel draft, long position, byte[] data) throws IOException {
    if (position + data.length > copyBytes) {
      throw new Fault(Fault.CONFLICT, "one copy of it was cut short, and another changed there");
    }
    byte[] got = base.read(stripes, position, data.length);
    byte[] merged = stripes.read(draft, position, data.length);
    for (int at = 0; at < data.length; at++) {
      if (data[at] != got[at]) {
        if (merged[at] != got[at] && merged[at] != data[at]) {
          throw conflictAt(position + at, "changed");
        }
        merged[at] = data[at];
      }
    }
    stripes.write(draft, position, merged);
  }

  private void inheritAccess(Path draft) throws IOException {
    if (!Files.isWritable(path)) {
      throw new Fault(Fault.ACCESS, "permission denied");
    }
    PosixFileAttributes old = Files.readAttributes(path, PosixFileAttributes.class);
    var view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (IOException notOurs) {
      // As with any editor that replaces a file, it is then this user's.
    }
    view.setPermissions(old.permissions());
  }
}

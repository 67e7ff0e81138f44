package io.gridspan.gateway.files.cache;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pages of one file, and where their data goes when memory is short. */
final class Pages {
  final Memory memory;

  private final Map<Long, Page> pages = new HashMap<>();
  private final @Nullable Shelf shelf;
  private boolean isShelfFull;
  private boolean hasOverflowed;

  /** Without a shelf, what does not fit is forgotten. */
  Pages(Memory memory, @Nullable Shelf shelf) {
    this.memory = memory;
    this.shelf = shelf;
  }

  Page get(long index) {
    Page page = pages.computeIfAbsent(index, unused -> new Page(this, index));
    memory.onUsed(page);
    return page;
  }

  Shelf shelf() {
    return Objects.requireNonNull(shelf);
  }

  boolean canShelve() {
    return shelf != null && !isShelfFull;
  }

  /** Whether pages were forgotten for lack of room, so that fetching ahead would be in vain. */
  boolean hasOverflowed() {
    return hasOverflowed;
  }

  /** Takes a page's data out of memory, if that loses nothing. */
  void evict(Page page) {
    if (canShelve()) {
      try {
        page.moveTo(shelf());
        return;
      } catch (IOException e) {
        isShelfFull = true;
        memory.onShelfFailed(e);
      }
    }
    forgetIfIdle(page);
  }

  void forgetIfIdle(Page page) {
    if (page.isIdle()) {
      hasOverflowed = true;
      remove(page);
    }
  }

  void forgetConfirmed() throws IOException {
    hasOverflowed = false;
    for (Page page : List.copyOf(pages.values())) {
      if (page.isIdle()) {
        remove(page);
      } else {
        page.forgetConfirmed();
      }
    }
  }

  void close() {
    List.copyOf(pages.values()).forEach(this::remove);
    if (shelf != null) {
      shelf.close();
    }
  }

  private void remove(Page page) {
    pages.remove(page.index);
    memory.onRemoved(page);
    if (shelf != null) {
      shelf.remove(page.index);
    }
  }
}

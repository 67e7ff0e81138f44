package io.gridspan.gateway.files.cache;

import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The heap and the scratch folder that a site's cached files share. */
public final class Memory {
  public static final long USUAL_BYTES = 64 << 20;

  /** How many pages that must stay are stepped over at a time. */
  private static final int MAX_MISSES = 256;

  final Path scratch;
  final long limit;

  private final Consumer<String> log;

  /** Both have the page that was used last at the end. */
  private final Set<Page> withData = new LinkedHashSet<>();

  private final Set<Page> withoutData = new LinkedHashSet<>();
  private long bytesWithData;
  private long bytesWithoutData;
  private boolean hasWarned;

  /** The limit holds for pages with data, and half of it for what is known of the others. */
  public Memory(long limit, Path scratch, Consumer<String> log) {
    this.limit = limit;
    this.scratch = scratch;
    this.log = log;
  }

  /** Makes room. No page is evicted at any other time. */
  public void trim() {
    for (int misses = 0; bytesWithData > limit && misses < MAX_MISSES; ) {
      Page page = withData.iterator().next();
      page.pages.evict(page);
      if (withData.contains(page)) {
        misses += page.hasDataInMemory() ? 1 : 0;
        onUsed(page);
      }
    }
    for (int misses = 0; bytesWithoutData > limit / 2 && misses < MAX_MISSES; ) {
      Page page = withoutData.iterator().next();
      page.pages.forgetIfIdle(page);
      if (withoutData.contains(page)) {
        misses++;
        onUsed(page);
      }
    }
  }

  /** Whether trimming cannot keep up, so that writers must wait. */
  boolean isOverfull() {
    return bytesWithData > limit + limit / 4 || bytesWithoutData > limit / 2;
  }

  void onUsed(Page page) {
    onRemoved(page);
    page.charged = page.cost();
    if (page.hasDataInMemory()) {
      withData.add(page);
      bytesWithData += page.charged;
    } else {
      withoutData.add(page);
      bytesWithoutData += page.charged;
    }
  }

  void onRemoved(Page page) {
    if (withData.remove(page)) {
      bytesWithData -= page.charged;
    } else if (withoutData.remove(page)) {
      bytesWithoutData -= page.charged;
    }
  }

  void onShelfFailed(IOException cause) {
    if (!hasWarned) {
      hasWarned = true;
      log.accept(
          "warning: no copy of a file can be kept in %s (%s), so it is read and written on demand; TMPDIR names another folder"
              .formatted(scratch, FileErrors.describe(cause)));
    }
  }
}

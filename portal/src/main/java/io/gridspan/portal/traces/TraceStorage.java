package io.gridspan.portal.traces;

import io.gridspan.portal.common.Secrets;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.store.BlobStore;
import jakarta.persistence.EntityManager;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Which stored files a trace has. A user's quota counts a file once, however many of their traces
 * have it. Changes need the lock on the owner's row, and new files must be pinned until the commit.
 */
@Component
class TraceStorage {
  private static final String UNSHARED_BYTES =
      """
      select coalesce(sum(size), 0) from unnest(?::text[], ?::bigint[]) as file (sha256, size)
      where not exists (select from trace_files f where f.sha256 = file.sha256 and f.owner_id = ?)""";

  private final EntityManager db;
  private final JdbcClient sql;
  private final BlobStore store;
  private final Quotas quotas;

  TraceStorage(EntityManager db, JdbcClient sql, BlobStore store, Quotas quotas) {
    this.db = db;
    this.sql = sql;
    this.store = store;
    this.quotas = quotas;
  }

  List<StoredFile> files(long trace) {
    return rows(trace, false).stream().map(TraceFileRow::file).toList();
  }

  List<StoredFile> sources(long trace) {
    return rows(trace, true).stream().map(TraceFileRow::file).toList();
  }

  void addFiles(TraceRow trace, List<StoredFile> files) {
    add(trace, false, files);
    trace.bytes = files.stream().mapToLong(StoredFile::size).sum();
    trace.digest =
        files.size() == 1
            ? files.get(0).sha256()
            : Secrets.hash(
                files.stream()
                    .map(file -> file.path() + "\n" + file.sha256())
                    .sorted()
                    .collect(Collectors.joining("\n")));
  }

  /** Each replaces any source of the same path. */
  void addSources(TraceRow trace, List<StoredFile> sources) {
    Map<String, StoredFile> byPath = new TreeMap<>();
    sources.forEach(source -> byPath.put(source.path(), source));
    removeSources(trace, byPath::containsKey);
    add(trace, true, byPath.values());
  }

  int removeSources(TraceRow trace, Predicate<String> paths) {
    List<TraceFileRow> found =
        rows(trace.id, true).stream().filter(source -> paths.test(source.path)).toList();
    remove(trace, found);
    return found.size();
  }

  void removeAll(TraceRow trace) {
    remove(trace, rows(trace.id, false));
    remove(trace, rows(trace.id, true));
  }

  /** Refuses the transaction if it leaves the user over the quota. */
  void checkQuota(long owner) {
    quotas.charge(owner, 0);
  }

  private void add(TraceRow trace, boolean isSource, Collection<StoredFile> files) {
    if (!files.isEmpty()) {
      quotas.adjust(trace.ownerId, unsharedBytes(trace, files));
      files.forEach(file -> db.persist(new TraceFileRow(trace, isSource, file)));
    }
  }

  private void remove(TraceRow trace, List<TraceFileRow> rows) {
    if (!rows.isEmpty()) {
      rows.forEach(db::remove);
      db.flush();
      List<StoredFile> files = rows.stream().map(TraceFileRow::file).toList();
      quotas.adjust(trace.ownerId, -unsharedBytes(trace, files));
      store.release(files.stream().map(StoredFile::sha256).distinct().toList());
    }
  }

  private long unsharedBytes(TraceRow trace, Collection<StoredFile> files) {
    Map<String, Long> sizes = new HashMap<>();
    files.forEach(file -> sizes.put(file.sha256(), file.size()));
    return sql.sql(UNSHARED_BYTES)
        .param(sizes.keySet().toArray(String[]::new))
        .param(sizes.values().toArray(Long[]::new))
        .param(trace.ownerId)
        .query(Long.class)
        .single();
  }

  private List<TraceFileRow> rows(long trace, boolean isSource) {
    return db.createQuery(
            "from TraceFileRow where traceId = :trace and isSource = :source order by path",
            TraceFileRow.class)
        .setParameter("trace", trace)
        .setParameter("source", isSource)
        .getResultList();
  }
}

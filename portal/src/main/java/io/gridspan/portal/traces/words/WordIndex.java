package io.gridspan.portal.traces.words;

import io.gridspan.portal.common.Secrets;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Stores and finds {@link Tokens}. It knows nothing of who may see what. */
@Component
@Transactional(propagation = Propagation.MANDATORY)
public class WordIndex {
  /** Of each name. C++ templates have longer ones, which say no more. */
  private static final int REGION_CHARS = 1000;

  /** The tokens of one row. PostgreSQL allows 1 MiB, and a character takes 3 bytes at most. */
  private static final int ROW_CHARS = 100_000;

  private final JdbcClient sql;

  WordIndex(JdbcClient sql) {
    this.sql = sql;
  }

  /** The ids of traces that match, and of sets of regions that do, each in rising order. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Matches(long[] traces, long[] regionSets) {
    public boolean include(long trace, long regionSet) {
      return Arrays.binarySearch(traces, trace) >= 0
          || Arrays.binarySearch(regionSets, regionSet) >= 0;
    }
  }

  public void setMetadata(long trace, Collection<String> texts) {
    set(trace, false, texts);
  }

  public void setNotes(long trace, Collection<String> texts) {
    set(trace, true, texts);
  }

  /** Returns the id of this set of names, which stays until the transaction ends. */
  public long regionSet(Collection<String> regions) {
    List<String> names =
        regions.stream()
            .map(name -> name.substring(0, Math.min(name.length(), REGION_CHARS)))
            .sorted()
            .distinct()
            .toList();
    // An update of nothing locks the row against the sweep.
    long id =
        sql.sql(
                """
                insert into region_sets (digest) values (?)
                on conflict (digest) do update set digest = excluded.digest returning id""")
            .param(Secrets.hash(String.join("\n", names)))
            .query(Long.class)
            .single();
    String known = "select exists (select from region_words where region_set_id = ?)";
    if (!sql.sql(known).param(id).query(Boolean.class).single()) {
      inRows(
          names,
          true,
          tokens ->
              sql.sql("insert into region_words values (?, array_to_tsvector(?))")
                  .param(id)
                  .param(tokens)
                  .update());
    }
    return id;
  }

  @Transactional
  public void dropUnusedRegionSets() {
    sql.sql(
            """
            delete from region_sets where id in (
              select id from region_sets s
              where not exists (select from traces t where t.region_set_id = s.id)
              for update skip locked)""")
        .update();
  }

  /** The word is one of {@link Tokens#words}. */
  @Transactional
  public Matches findWord(String word) {
    String query = Tokens.forWord(word);
    return new Matches(
        find("trace_id", "trace_words", query), find("region_set_id", "region_words", query));
  }

  @Transactional
  public Matches findRegion(String name) {
    return new Matches(new long[0], find("region_set_id", "region_words", Tokens.forName(name)));
  }

  private long[] find(String column, String table, String query) {
    // For a common word the planner would read every vector, unaware of what that costs.
    sql.sql("set local enable_seqscan = off").update();
    ByteBuffer packed =
        ByteBuffer.wrap(
            sql.sql(
                    "select coalesce(string_agg(int8send(%s), ''), '') from %s where words @@ ?::tsquery"
                        .formatted(column, table))
                .param(query)
                .query((row, number) -> row.getBytes(1))
                .single());
    long[] ids = new long[packed.remaining() / Long.BYTES];
    packed.asLongBuffer().get(ids);
    Arrays.sort(ids);
    return ids;
  }

  private void set(long trace, boolean noted, Collection<String> texts) {
    sql.sql("delete from trace_words where trace_id = ? and noted = ?")
        .params(trace, noted)
        .update();
    inRows(
        texts,
        false,
        tokens ->
            sql.sql("insert into trace_words values (?, ?, array_to_tsvector(?))")
                .param(trace)
                .param(noted)
                .param(tokens)
                .update());
  }

  /** The tokens of one text stay in one row, where a query can match them together. */
  private static void inRows(
      Collection<String> texts, boolean areNames, Consumer<String[]> insert) {
    Set<String> row = new HashSet<>();
    int chars = 0;
    for (String text : texts) {
      Set<String> tokens = new HashSet<>();
      Tokens.ofText(text, tokens);
      if (areNames) {
        tokens.add(Tokens.ofName(text));
      }
      for (String token : tokens) {
        if (chars > 2 * ROW_CHARS) {
          break;
        }
        chars += row.add(token) ? token.length() : 0;
      }
      if (chars > ROW_CHARS) {
        insert.accept(row.toArray(String[]::new));
        row.clear();
        chars = 0;
      }
    }
    if (!row.isEmpty()) {
      insert.accept(row.toArray(String[]::new));
    }
  }
}

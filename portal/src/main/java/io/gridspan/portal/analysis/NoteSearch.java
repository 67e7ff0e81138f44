package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.words.Tokens;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Finds notes by their words, which count as in the search for traces. */
@Service
@Transactional
public class NoteSearch {
  private static final int MAX_QUERY_CHARS = 1000;

  /** HQL knows no text search. */
  private static final String MATCHES =
      "cast(sql('? in (select id from event_notes where words @@ cast(? as tsquery))', n.id, :words) as Boolean)";

  private final EntityManager db;

  NoteSearch(EntityManager db) {
    this.db = db;
  }

  /** The notes with all the words, newest first, on public traces and the caller's own. */
  public Page<NoteView> find(Caller caller, @Nullable String text, Paging paging) {
    String given = Texts.any(text, "the search", MAX_QUERY_CHARS);
    List<String> words = Tokens.words(given);
    if (words.isEmpty() && !given.isBlank()) {
      return new Page<>(List.of(), null);
    }
    TypedQuery<Object[]> query =
        db.createQuery(
                """
                select n, t.name, t.ownerId from EventNote n join TraceRow t on t.id = n.traceId
                where (t.visibility = PUBLIC or t.ownerId = :me) and n.id < :cursor %s
                order by n.id desc"""
                    .formatted(words.isEmpty() ? "" : "and " + MATCHES),
                Object[].class)
            .setParameter("me", caller.id());
    if (!words.isEmpty()) {
      query.setParameter(
          "words", words.stream().map(Tokens::forWord).collect(Collectors.joining(" & ")));
    }
    return Paging.map(
        paging.descending(query, row -> ((EventNote) row[0]).id),
        row -> {
          EventNote note = (EventNote) row[0];
          boolean isOwn = note.authorId == caller.id() || (Long) row[2] == caller.id();
          return NoteView.of(note, (String) row[1], isOwn || caller.isAdmin());
        });
  }

  void index(EventNote note) {
    Set<String> tokens = new HashSet<>();
    note.texts().forEach(text -> Tokens.ofText(text, tokens));
    db.createNativeQuery(
            "update event_notes set words = array_to_tsvector(cast(:tokens as text[])) where id = :id")
        .setParameter("tokens", tokens.toArray(String[]::new))
        .setParameter("id", note.id)
        .executeUpdate();
  }
}

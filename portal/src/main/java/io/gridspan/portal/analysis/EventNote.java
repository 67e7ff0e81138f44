package io.gridspan.portal.analysis;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.annotations.Formula;

/** What one person says about a machine-wide event. Whoever changes it holds the trace's lock. */
@Entity
@Table(name = "event_notes")
class EventNote {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long traceId;
  long authorId;

  @Formula("(select u.name from users u where u.id = author_id)")
  String author = "";

  Instant created = Instant.now();
  int region;
  int k;
  long number;
  String regionName = "";
  double fromSeconds;
  double toSeconds;
  String description = "";
  List<String> keywords = List.of();
  List<String> sources = List.of();

  /** What a search finds it by. */
  List<String> texts() {
    return Stream.of(List.of(regionName, description), keywords, sources)
        .flatMap(List::stream)
        .toList();
  }

  boolean repeats(EventNote other) {
    return authorId == other.authorId
        && region == other.region
        && k == other.k
        && number == other.number
        && description.equals(other.description)
        && keywords.equals(other.keywords)
        && sources.equals(other.sources);
  }
}

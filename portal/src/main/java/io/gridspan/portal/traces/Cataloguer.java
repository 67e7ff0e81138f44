package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.portal.common.Excerpts;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.traces.words.WordIndex;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Enters traces and changes their metadata, within the caller's transaction. */
@Component
class Cataloguer {
  private final EntityManager db;
  private final TraceStorage storage;
  private final WordIndex words;
  private final TraceChanges changes;

  Cataloguer(EntityManager db, TraceStorage storage, WordIndex words, TraceChanges changes) {
    this.db = db;
    this.storage = storage;
    this.words = words;
    this.changes = changes;
  }

  /** Puts a new trace in the indexer's queue. Its files may be none yet. */
  long enter(TraceRow trace, Metadata metadata, List<StoredFile> files, List<StoredFile> sources) {
    apply(trace, metadata);
    db.persist(trace);
    if (!files.isEmpty()) {
      storage.addFiles(trace, files);
    }
    storage.addSources(trace, sources);
    publish(trace);
    return trace.id;
  }

  void describe(TraceRow trace, Metadata metadata) {
    apply(trace, metadata);
    publish(trace);
  }

  /** Lets the search find the trace as it is now. */
  void publish(TraceRow trace) {
    List<String> texts = new ArrayList<>(trace.metadata().values());
    texts.addAll(StoredJson.readTexts(trace.othersJson).keySet());
    texts.add(trace.file);
    ExecutionLayer execution = trace.execution;
    if (execution != null) {
      texts.addAll(List.of(execution.format(), execution.creator(), execution.sites()));
    }
    words.setMetadata(trace.id, texts);
    changes.note(trace);
  }

  /** Makes it if the owner has none of this name. */
  Experiment experiment(long owner, boolean isVirtual, String name) {
    return findExperiment(owner, isVirtual, name)
        .orElseGet(
            () -> {
              Experiment experiment = new Experiment();
              experiment.ownerId = owner;
              experiment.isVirtual = isVirtual;
              experiment.rename(name);
              db.persist(experiment);
              return experiment;
            });
  }

  Optional<Experiment> findExperiment(long owner, boolean isVirtual, String name) {
    return Optional.ofNullable(
        db.createQuery(
                "from Experiment where ownerId = :owner and isVirtual = :kind and foldedName = :name",
                Experiment.class)
            .setParameter("owner", owner)
            .setParameter("kind", isVirtual)
            .setParameter("name", Spelling.fold(name))
            .getSingleResultOrNull());
  }

  /** The start of a text that is to be a name. */
  static String clip(String text) {
    String line = Excerpts.oneLine(text).strip();
    int most = Metadata.MAX_NAME_CHARS / 2 - 1;
    return line.codePointCount(0, line.length()) <= most
        ? line
        : line.substring(0, line.offsetByCodePoints(0, most)) + "…";
  }

  private void apply(TraceRow trace, Metadata metadata) {
    trace.describe(metadata);
    if (trace.name.isEmpty()) {
      trace.name = clip(trace.file);
    }
    String name = metadata.get(Field.EXPERIMENT);
    Experiment experiment = name.isEmpty() ? null : experiment(trace.ownerId, false, name);
    trace.experimentId = experiment == null ? null : experiment.id;
    trace.experiment = experiment == null ? "" : experiment.name;
  }
}

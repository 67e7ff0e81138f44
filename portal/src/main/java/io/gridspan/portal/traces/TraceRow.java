package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.remote.RemoteFiles;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.Formula;
import org.jspecify.annotations.Nullable;

/** A trace or a segment. The migration says what the columns mean. */
@Entity
@Table(name = "traces")
@DynamicUpdate
class TraceRow {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long ownerId;

  @Formula("(select u.name from users u where u.id = owner_id)")
  String owner = "";

  @Enumerated(EnumType.STRING)
  Visibility visibility = Visibility.PRIVATE;

  Instant created = Instant.now();
  String name = "";
  String description = "";
  String keywords = "";
  String othersJson = "{}";
  @Nullable Long experimentId;

  @Formula("coalesce((select e.name from experiments e where e.id = experiment_id), '')")
  String experiment = "";

  @Nullable Long jobId;
  @Nullable String requestKey;
  @Nullable String requestHash;

  @Embedded SystemLayer system = SystemLayer.of(Metadata.NONE);
  @Embedded ApplicationLayer application = ApplicationLayer.of(Metadata.NONE);
  @Embedded @Nullable ExecutionLayer execution;
  @Nullable Long regionSetId;

  String entry = "";
  String file = "";
  long bytes;
  @Nullable String digest;

  @Enumerated(EnumType.STRING)
  TraceState state = TraceState.QUEUED;

  String detail = "";
  double progress;
  int attempts;

  @Nullable Long parentId;
  @Embedded @Nullable Cut cut;

  @Nullable String url;
  String urlVersion = "";
  @Nullable Instant urlChecked;
  String urlProblem = "";

  /** As {@link Metadata#asMap}, without checking it again. */
  Map<String, String> metadata() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put(Field.NAME.key(), name);
    values.put(Field.DESCRIPTION.key(), description);
    values.put(Field.KEYWORDS.key(), keywords);
    values.put(Field.EXPERIMENT.key(), experiment);
    system.forEach((field, value) -> values.put(field.key(), value));
    application.forEach((field, value) -> values.put(field.key(), value));
    values.putAll(StoredJson.readTexts(othersJson));
    values.values().removeIf(String::isEmpty);
    return values;
  }

  /** Takes all but the experiment, which is a row of its own. */
  void describe(Metadata metadata) {
    name = metadata.get(Field.NAME);
    description = metadata.get(Field.DESCRIPTION);
    keywords = metadata.get(Field.KEYWORDS);
    system = SystemLayer.of(metadata);
    application = ApplicationLayer.of(metadata);
    othersJson = StoredJson.write(metadata.others());
  }

  /** Whatever figures it had go. */
  void enter(TraceState next, String why) {
    state = next;
    detail = why;
    progress = next == TraceState.READY ? 1 : 0;
    attempts = 0;
    execution = null;
    regionSetId = null;
  }

  boolean isManagedBy(Caller caller) {
    return ownerId == caller.id() || caller.isAdmin();
  }

  boolean isSeenBy(Caller caller) {
    return visibility == Visibility.PUBLIC || isManagedBy(caller);
  }

  TraceView view() {
    return new TraceView(
        id,
        name,
        owner,
        visibility,
        state,
        detail,
        progress,
        created,
        file,
        bytes,
        metadata(),
        experimentId,
        execution == null ? null : execution.view(),
        cut == null
            ? null
            : new TraceView.Segment(parentId, cut.cutFrom(), cut.cutTo(), cut.cutRanks()),
        url == null ? null : new TraceView.Remote(RemoteFiles.shown(url), urlChecked, urlProblem),
        jobId);
  }
}

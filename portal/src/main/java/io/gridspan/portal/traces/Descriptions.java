package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Saved system and application layers. A trace that names one gets a copy, so that it still tells
 * of the machine as it was when that is upgraded.
 */
@Service
@Transactional
public class Descriptions {
  private static final int MAX_PER_USER = 1000;

  private final EntityManager db;
  private final TraceRows rows;
  private final Cataloguer cataloguer;

  Descriptions(EntityManager db, TraceRows rows, Cataloguer cataloguer) {
    this.db = db;
    this.rows = rows;
    this.cataloguer = cataloguer;
  }

  @Schema(name = "Description")
  public record View(
      long id,
      Layer layer,
      String name,
      String owner,
      boolean shared,
      Map<String, String> fields) {}

  /**
   * A description as it is to be.
   *
   * @param fields those of one layer, with its name
   * @param shared whether every account may use it; for administrators
   * @param corrects whether the owner's traces that have the old values get the new ones
   */
  @Schema(name = "DescriptionChange")
  public record Change(@Nullable Map<String, String> fields, boolean shared, boolean corrects) {}

  /** The caller's own, and the shared ones. */
  public List<View> list(Caller caller) {
    return db
        .createQuery(
            "from Description where ownerId = :me or shared order by layer desc, foldedName, id",
            Description.class)
        .setParameter("me", caller.id())
        .getResultList()
        .stream()
        .map(Description::view)
        .toList();
  }

  public View get(Caller caller, long id) {
    return visible(caller, id).view();
  }

  public View add(Caller caller, Change change) {
    caller.requireComputing();
    Metadata fields = Metadata.of(change.fields());
    Layer layer = fields.get(Field.SYSTEM).isEmpty() ? Layer.APPLICATION : Layer.SYSTEM;
    Texts.require(!fields.get(layer.nameField()).isEmpty(), "name the system or the application");
    rows.lockOwner(caller.id());
    return store(caller, blank(caller, layer), fields, change.shared());
  }

  public View change(Caller caller, long id, Change change) {
    Description description = lockChangeable(caller, id);
    Metadata before = description.fields();
    Metadata after = Metadata.of(change.fields());
    View view = store(caller, description, after, change.shared());
    if (change.corrects()) {
      correctTraces(description, before, after);
    }
    return view;
  }

  /** Traces keep their copies. */
  public void delete(Caller caller, long id) {
    db.remove(lockChangeable(caller, id));
  }

  /** Adds or replaces the caller's description of this name. */
  void save(Caller caller, Layer layer, Metadata metadata) {
    Metadata fields = metadata.only(layer);
    Description description = own(caller.id(), layer, fields).orElseGet(() -> blank(caller, layer));
    store(caller, description, fields, description.shared);
  }

  /** Fills the gaps of the layers that have a name, from the user's own or a shared description. */
  Metadata fill(long user, Metadata metadata) {
    Metadata filled = metadata;
    for (Layer layer : List.of(Layer.SYSTEM, Layer.APPLICATION)) {
      Optional<Description> saved =
          own(user, layer, metadata).or(() -> named(user, layer, metadata).stream().findFirst());
      if (saved.isPresent()) {
        filled = filled.over(saved.get().fields());
      }
    }
    return filled;
  }

  private View store(Caller caller, Description description, Metadata fields, boolean shared) {
    Layer layer = description.layer;
    Texts.require(
        !fields.get(layer.nameField()).isEmpty(),
        "the " + layer.word() + " needs a name to be saved");
    for (String key : fields.asMap().keySet()) {
      Texts.require(
          Field.of(key).filter(field -> field.layer() == layer).isPresent(),
          key + " is no field of the " + layer.word() + " layer");
    }
    if (shared && !description.shared) {
      caller.requireAdmin();
    }
    if (own(description.ownerId, layer, fields)
        .filter(twin -> twin.id != description.id)
        .isPresent()) {
      throw Refusal.conflict(
          "the %s %s is described already".formatted(layer.word(), fields.get(layer.nameField())));
    }
    description.set(fields);
    description.shared = shared;
    db.persist(description);
    return description.view();
  }

  private void correctTraces(Description description, Metadata before, Metadata after) {
    Field name = description.layer.nameField();
    String column = name == Field.SYSTEM ? "system.systemName" : "application.applicationName";
    List<String> spellings =
        db
            .createQuery(
                "select distinct t." + column + " from TraceRow t where ownerId = :owner",
                String.class)
            .setParameter("owner", description.ownerId)
            .getResultList()
            .stream()
            .filter(spelling -> Spelling.fold(spelling).equals(Spelling.fold(before.get(name))))
            .toList();
    List<TraceRow> traces =
        db.createQuery(
                "from TraceRow t where ownerId = :owner and t." + column + " in :names",
                TraceRow.class)
            .setParameter("owner", description.ownerId)
            .setParameter("names", spellings)
            .getResultList();
    for (TraceRow trace : traces) {
      Map<String, String> values = trace.metadata();
      for (Field field : description.layer.fields()) {
        if (field == name || values.getOrDefault(field.key(), "").equals(before.get(field))) {
          values.put(field.key(), after.get(field));
        }
      }
      cataloguer.describe(trace, Metadata.of(values));
    }
  }

  private Description blank(Caller caller, Layer layer) {
    long count =
        db.createQuery("select count(*) from Description where ownerId = :me", Long.class)
            .setParameter("me", caller.id())
            .getSingleResult();
    if (count >= MAX_PER_USER) {
      throw Refusal.tooLarge("you have " + count + " saved descriptions; delete some");
    }
    Description description = new Description();
    description.ownerId = caller.id();
    description.owner = caller.name();
    description.layer = layer;
    return description;
  }

  private Optional<Description> own(long user, Layer layer, Metadata metadata) {
    return named(user, layer, metadata).stream().filter(found -> found.ownerId == user).findAny();
  }

  private List<Description> named(long user, Layer layer, Metadata metadata) {
    String name = Spelling.fold(metadata.get(layer.nameField()));
    return name.isEmpty()
        ? List.of()
        : db.createQuery(
                """
                from Description where layer = :layer and foldedName = :name
                  and (ownerId = :user or shared) order by id""",
                Description.class)
            .setParameter("layer", layer)
            .setParameter("name", name)
            .setParameter("user", user)
            .getResultList();
  }

  private Description visible(Caller caller, long id) {
    Description found = db.find(Description.class, id);
    if (found == null || (found.ownerId != caller.id() && !found.shared)) {
      throw Refusal.missing("saved description " + id + " of yours");
    }
    return found;
  }

  private Description lockChangeable(Caller caller, long id) {
    Description description = visible(caller, id);
    if (description.ownerId != caller.id()) {
      caller.requireAdmin();
    }
    rows.lockOwner(description.ownerId);
    return description;
  }
}

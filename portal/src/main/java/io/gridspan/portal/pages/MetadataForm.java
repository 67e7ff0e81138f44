package io.gridspan.portal.pages;

import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.MetadataFile;
import io.gridspan.portal.traces.Descriptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The fields of metadata in a form, as they are stored. The form names them by their keys.
 *
 * @param saved the descriptions that a layer's name may refer to
 */
public record MetadataForm(Metadata stored, List<Descriptions.View> saved) {
  /** The field for the user's own keys. */
  private static final String OTHERS = "others";

  public List<Layer> layers() {
    return List.of(Layer.SYSTEM, Layer.APPLICATION);
  }

  public String value(String key) {
    return stored.asMap().getOrDefault(key, "");
  }

  public String others() {
    return new MetadataFile(Metadata.of(stored.others()), List.of()).text();
  }

  public List<String> savedNames(Layer layer) {
    return saved.stream()
        .filter(one -> one.layer() == layer)
        .map(Descriptions.View::name)
        .distinct()
        .toList();
  }

  /** All but its name. */
  public List<Field> details(Layer layer) {
    return layer.fields().stream().skip(1).toList();
  }

  public boolean hasDetails(Layer layer) {
    return details(layer).stream().anyMatch(field -> !stored.get(field).isEmpty());
  }

  public String hint(Field field) {
    String example =
        switch (field) {
          case ARCHITECTURE -> "Such as shared memory, or cluster of SMPs.";
          case NETWORK -> "Such as InfiniBand HDR.";
          case IO -> "Such as Lustre.";
          case DOMAIN -> "Such as fluid dynamics.";
          case API -> "Such as MPI, OpenMP.";
          case WORK_DISTRIBUTION -> "Such as static, or master and workers.";
          case DATA_DISTRIBUTION -> "Such as block-cyclic.";
          default -> "";
        };
    return example.isEmpty() && field.isList() ? "Separated by commas." : example;
  }

  static Map<String, String> read(Form form, List<Field> fields) {
    Map<String, String> values = new LinkedHashMap<>();
    fields.forEach(field -> values.put(field.key(), form.text(field.key())));
    return values;
  }

  /** The change that makes the stored metadata what was typed: a key that has gone is empty. */
  Map<String, String> readChange(Form form) {
    Metadata.Builder typed = new Metadata.Builder();
    read(form, List.of(Field.values())).forEach(typed::add);
    MetadataFile.parse(form.text(OTHERS), "other metadata").metadata().asMap().forEach(typed::add);
    Map<String, String> change = new LinkedHashMap<>();
    stored.asMap().keySet().forEach(key -> change.put(key, ""));
    change.putAll(typed.build().asMap());
    return change;
  }
}

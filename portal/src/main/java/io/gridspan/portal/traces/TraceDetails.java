package io.gridspan.portal.traces;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trace with all that its page says about it, for the fragments in trace-parts.html.
 *
 * @param experiments the virtual ones that hold it
 * @param parent for a segment, if that still exists and the caller may see it
 * @param changeable whether the caller may change it
 */
public record TraceDetails(
    TraceView trace,
    List<StoredFile> sources,
    List<Experiments.View> experiments,
    List<TraceView> segments,
    @Nullable TraceView parent,
    boolean changeable) {

  /** The fields of a layer that have a value. */
  public List<Field> filled(Layer layer) {
    return layer.fields().stream().filter(f -> trace.metadata().containsKey(f.key())).toList();
  }

  public List<Layer> describedLayers() {
    return List.of(Layer.SYSTEM, Layer.APPLICATION);
  }

  public List<String> otherKeys() {
    return trace.metadata().keySet().stream().filter(key -> Field.of(key).isEmpty()).toList();
  }

  public List<String> items(Field field) {
    String value = trace.metadata().getOrDefault(field.key(), "");
    return field.isList() ? Metadata.items(value) : List.of(value);
  }

  /** A link to source code leads there, and any other value to the traces that share it. */
  public String link(Field field, String item) {
    return field == Field.SOURCE_LINKS && item.matches("(?i)https?://\\S+")
        ? item
        : "/traces?where=" + field.key() + ":" + URLEncoder.encode(item, UTF_8);
  }

  public String link(StoredFile source) {
    return TraceSources.link(trace.id(), source.path(), 0);
  }

  public List<String> keywords() {
    return items(Field.KEYWORDS);
  }
}

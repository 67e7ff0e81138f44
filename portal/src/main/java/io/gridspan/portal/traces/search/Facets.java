package io.gridspan.portal.traces.search;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Which lists there are, and which values a trace has in them. */
final class Facets {
  /** Before a user's own key where a list of ours has the same. */
  private static final String OWN = "meta.";

  private static final Set<Field> UNLISTED = Set.of(Field.NAME, Field.DESCRIPTION);

  private record Kind(String label, String layer, int place) {}

  private static final Map<String, Kind> KINDS = new HashMap<>();

  static {
    Layer.SYSTEM.fields().forEach(Facets::define);
    Layer.APPLICATION.fields().forEach(Facets::define);
    define("format", "Format", "execution");
    define("ranks", "Ranks", "execution");
    define("site", "Site", "execution");
    define("top-region", "Most time in", "execution");
    define("creator", "Written by", "execution");
    define(Field.EXPERIMENT);
    define(Field.KEYWORDS);
    define("owner", "Owner", "trace");
    define("visibility", "Visibility", "trace");
    define("kind", "Kind", "trace");
    define("state", "State", "trace");
  }

  private Facets() {}

  /** The key is spelt as a user may. */
  static Search.Choice choice(String spelt, String value) {
    boolean isOwn = spelt.startsWith(OWN);
    String key = Metadata.key(isOwn ? spelt.substring(OWN.length()) : spelt);
    Texts.require(
        Field.of(key).filter(UNLISTED::contains).isEmpty(),
        "there is no list of the " + key + "s; look for their words");
    if (!isOwn && key.equals("format")) {
      return new Search.Choice(key, Format.named(value).title());
    }
    return new Search.Choice(isOwn ? own(key) : key, value);
  }

  static void forEach(TraceView trace, BiConsumer<String, String> action) {
    trace.metadata().forEach((key, value) -> described(key, value, action));
    TraceView.Execution execution = trace.execution();
    if (execution != null) {
      action.accept("format", Format.named(execution.format()).title());
      action.accept("ranks", Integer.toString(execution.ranks()));
      execution.sites().forEach(site -> action.accept("site", site));
      action.accept("top-region", execution.topRegion());
      action.accept("creator", execution.creator());
    }
    action.accept("owner", trace.owner());
    action.accept("visibility", trace.visibility().name().toLowerCase(Locale.ROOT));
    action.accept("kind", trace.segment() == null ? "trace" : "segment");
    action.accept("state", trace.state().name().toLowerCase(Locale.ROOT));
  }

  static String label(String facet) {
    return kind(facet).label();
  }

  static String layer(String facet) {
    return kind(facet).layer();
  }

  /** Users' own keys all come last. */
  static int place(String facet) {
    return kind(facet).place();
  }

  static boolean isOwn(String facet) {
    return !KINDS.containsKey(facet);
  }

  private static void described(String key, String value, BiConsumer<String, String> action) {
    Field field = Field.of(key).orElse(null);
    if (field == null) {
      action.accept(own(key), value);
    } else if (field.isList()) {
      Metadata.items(value).forEach(item -> action.accept(key, item));
    } else if (!UNLISTED.contains(field)) {
      action.accept(key, value);
    }
  }

  private static String own(String key) {
    return KINDS.containsKey(key) && Field.of(key).isEmpty() ? OWN + key : key;
  }

  private static Kind kind(String facet) {
    return KINDS.getOrDefault(facet, new Kind(facet.replace(OWN, ""), "trace", KINDS.size()));
  }

  private static void define(Field field) {
    define(field.key(), field.label(), field.layer().word());
  }

  private static void define(String key, String label, String layer) {
    KINDS.put(key, new Kind(label, layer, KINDS.size()));
  }
}

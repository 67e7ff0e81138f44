package io.gridspan.core.trace.metadata;

import io.gridspan.core.Texts;
import java.text.Normalizer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checked values for {@link Field}s, and for any other keys. An empty value is none. Whatever is
 * wrong with a key or value is an IllegalArgumentException.
 */
public final class Metadata {
  public static final Metadata NONE = new Builder().build();
  public static final int MAX_OTHER_KEYS = 200;
  public static final int MAX_KEY_CHARS = 100;
  public static final int MAX_NAME_CHARS = 300;
  public static final int MAX_VALUE_CHARS = 4000;
  public static final int MAX_DESCRIPTION_CHARS = 20_000;
  public static final int MAX_CHARS = 100_000;

  private final Map<Field, String> fields;
  private final SortedMap<String, String> others;

  private Metadata(Builder builder) {
    fields = new EnumMap<>(builder.fields);
    others = new TreeMap<>(builder.others);
    Texts.require(
        others.size() <= MAX_OTHER_KEYS,
        "metadata may have " + MAX_OTHER_KEYS + " keys of your own, not " + others.size());
    Texts.require(
        asMap().values().stream().mapToInt(String::length).sum() <= MAX_CHARS,
        "all metadata together may have " + MAX_CHARS + " characters");
  }

  public static Metadata of(@Nullable Map<String, String> values) {
    Builder builder = new Builder();
    if (values != null) {
      values.forEach(builder::add);
    }
    return builder.build();
  }

  /** The key by which a value is kept, however it was spelt. */
  public static String key(String spelt) {
    return Field.of(spelt).map(Field::key).orElseGet(() -> Spelling.key(spelt));
  }

  /** The items of a field that is a list. */
  public static List<String> items(String value) {
    return Stream.of(value.split("[,;]")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  public String get(Field field) {
    return fields.getOrDefault(field, "");
  }

  public SortedMap<String, String> others() {
    return Collections.unmodifiableSortedMap(others);
  }

  /** The fields in their order, and then the other keys. */
  public Map<String, String> asMap() {
    Map<String, String> all = new LinkedHashMap<>();
    fields.forEach((field, value) -> all.put(field.key(), value));
    all.putAll(others);
    return all;
  }

  public Metadata only(Layer layer) {
    Builder builder = new Builder();
    layer.fields().forEach(field -> builder.add(field.key(), get(field)));
    return builder.build();
  }

  public Metadata with(Field field, String value) {
    Map<String, String> all = asMap();
    all.put(field.key(), value);
    return of(all);
  }

  /** Fills the gaps from a base, though not from its account of another system or application. */
  public Metadata over(Metadata base) {
    Map<String, String> all = base.asMap();
    for (Layer layer : List.of(Layer.SYSTEM, Layer.APPLICATION)) {
      String ours = Spelling.fold(get(layer.nameField()));
      String theirs = Spelling.fold(base.get(layer.nameField()));
      if (!ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
        layer.fields().forEach(field -> all.remove(field.key()));
      }
    }
    all.putAll(asMap());
    return of(all);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Metadata metadata && asMap().equals(metadata.asMap());
  }

  @Override
  public int hashCode() {
    return asMap().hashCode();
  }

  @Override
  public String toString() {
    return asMap().toString();
  }

  /** Takes keys one by one. A key that comes again adds to a list, or a line to the description. */
  public static final class Builder {
    private final Map<Field, String> fields = new EnumMap<>(Field.class);
    private final SortedMap<String, String> others = new TreeMap<>();

    public Builder add(String spelt, @Nullable String text) {
      Texts.any(spelt, "a key", MAX_KEY_CHARS);
      Optional<Field> known = Field.of(spelt);
      String key = Texts.any(key(spelt), "a key", MAX_KEY_CHARS);
      Texts.require(!key.isEmpty(), "the key '" + spelt + "' has no letter or digit");
      String value =
          Normalizer.normalize(Texts.lines(text, key, MAX_DESCRIPTION_CHARS), Normalizer.Form.NFC)
              .replaceAll("[\\p{Cc}&&[^\\n]]", " ");
      if (known.isPresent()) {
        Field field = known.get();
        String joined = join(field, fields.getOrDefault(field, ""), value);
        if (!joined.isEmpty()) {
          fields.put(field, joined);
        }
      } else if (!Spelling.squeeze(value).isEmpty()) {
        others.put(key, single(key, others.getOrDefault(key, ""), value, MAX_VALUE_CHARS));
      }
      return this;
    }

    public Metadata build() {
      fields.computeIfPresent(Field.DESCRIPTION, (field, text) -> text.strip());
      return new Metadata(this);
    }

    private static String join(Field field, String earlier, String value) {
      if (field == Field.DESCRIPTION) {
        List<String> lines = value.lines().map(Spelling::squeeze).toList();
        String text = (earlier + "\n" + String.join("\n", lines)).stripLeading();
        return Texts.any(text, field.key(), MAX_DESCRIPTION_CHARS);
      }
      if (field.isList()) {
        Map<String, String> distinct = new LinkedHashMap<>();
        for (String item : items(Spelling.squeeze(earlier + "," + value.replace('\n', ',')))) {
          distinct.putIfAbsent(Spelling.fold(item), item);
        }
        return Texts.any(String.join(", ", distinct.values()), field.key(), MAX_VALUE_CHARS);
      }
      boolean isName = field == Field.EXPERIMENT || field == field.layer().nameField();
      return single(field.key(), earlier, value, isName ? MAX_NAME_CHARS : MAX_VALUE_CHARS);
    }

    private static String single(String key, String earlier, String text, int maxChars) {
      String value = Texts.any(Spelling.squeeze(text), key, maxChars);
      Texts.require(
          earlier.isEmpty() || value.isEmpty() || earlier.equals(value),
          "%s is given twice, as '%s' and as '%s'".formatted(key, earlier, value));
      return value.isEmpty() ? earlier : value;
    }
  }
}

package io.gridspan.core.trace.metadata;

import static io.gridspan.core.trace.metadata.Layer.TRACE;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The keys of metadata that have a meaning of their own. A field is also known by its label. */
public enum Field {
  NAME(TRACE, "Name", "title"),
  DESCRIPTION(TRACE, "Description", "comment"),
  KEYWORDS(TRACE, "Keywords", "keyword tags tag"),
  EXPERIMENT(TRACE, "Experiment", ""),

  SYSTEM(Layer.SYSTEM, "System", "machine systemname machinename"),
  ARCHITECTURE(Layer.SYSTEM, "Architecture", "machinearchitecture"),
  PROCESSORS(Layer.SYSTEM, "Number of processors", ""),
  CLOCK(Layer.SYSTEM, "Clock frequency", ""),
  MEMORY(Layer.SYSTEM, "Physical memory", ""),
  CACHE(Layer.SYSTEM, "Cache size", ""),
  NETWORK(Layer.SYSTEM, "Communication subsystem", "interconnect"),
  IO(Layer.SYSTEM, "I/O subsystem", ""),
  COMMUNICATION_LIBRARIES(Layer.SYSTEM, "Communication libraries", "communicationlibrary"),
  NUMERIC_LIBRARIES(Layer.SYSTEM, "Numeric libraries", "numericlibrary"),
  PARALLELIZATION_TOOLS(Layer.SYSTEM, "Parallelization tools", "parallelisationtools"),

  APPLICATION(Layer.APPLICATION, "Application", "app applicationname"),
  DOMAIN(Layer.APPLICATION, "Domain", "disciplinarydomain"),
  ALGORITHMS(Layer.APPLICATION, "Algorithms", "algorithm"),
  LANGUAGES(Layer.APPLICATION, "Programming languages", "language programminglanguage"),
  API(Layer.APPLICATION, "Programming interfaces", "apis applicationprograminterface"),
  SOURCE_LINKS(Layer.APPLICATION, "Links to the source code", "sourcelink sourceurl"),
  PROBLEM_SIZE(Layer.APPLICATION, "Problem size", ""),
  ALLOCATED_PROCESSORS(Layer.APPLICATION, "Allocated processors", ""),
  WORK_DISTRIBUTION(Layer.APPLICATION, "Work distribution", ""),
  DATA_DISTRIBUTION(Layer.APPLICATION, "Data distribution", "");

  private static final Map<String, Field> BY_SPELLING = new HashMap<>();

  static {
    for (Field field : values()) {
      for (String spelling : (field.key + " " + field.aliases).strip().split(" ", -1)) {
        BY_SPELLING.put(bare(spelling), field);
        BY_SPELLING.put(bare(field.layer.word() + spelling), field);
      }
      BY_SPELLING.put(bare(field.label), field);
      BY_SPELLING.put(field.key, field);
    }
  }

  private final String key = name().toLowerCase(Locale.ROOT).replace('_', '-');
  private final Layer layer;
  private final String label;
  private final String aliases;

  Field(Layer layer, String label, String aliases) {
    this.layer = layer;
    this.label = label;
    this.aliases = aliases;
  }

  /** Letter case, accents and whatever separates the words of a key make no difference. */
  public static Optional<Field> of(String key) {
    Field exact = BY_SPELLING.get(key);
    return Optional.ofNullable(exact != null ? exact : BY_SPELLING.get(bare(key)));
  }

  public String key() {
    return key;
  }

  public Layer layer() {
    return layer;
  }

  public String label() {
    return label;
  }

  /** Whether its value is several, separated by commas. */
  public boolean isList() {
    return switch (this) {
      case KEYWORDS, COMMUNICATION_LIBRARIES, NUMERIC_LIBRARIES, PARALLELIZATION_TOOLS -> true;
      case ALGORITHMS, LANGUAGES, API, SOURCE_LINKS -> true;
      default -> false;
    };
  }

  private static String bare(String key) {
    return Spelling.key(key).replace("-", "");
  }
}

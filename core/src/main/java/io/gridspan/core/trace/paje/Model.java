package io.gridspan.core.trace.paje;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Longs;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Names;
import io.gridspan.core.trace.text.RankNames;
import java.net.URLDecoder;

/** What a trace defines: types, containers and the values of states, which are its regions. */
final class Model {
  static final int MAX_VALUES = 1_000_000;

  /** The root of the types and of the containers, which the first Pajé also called "/". */
  private static final String ROOT = "0";

  private static final int MAX_TYPES = 2 * Limits.DEPTH;

  final Catalogue<Type> types;
  final Catalogue<Container> containers;
  final Names regions;

  private final NameBudget budget;
  private final Names values;
  private final Longs regionsOfValues = new Longs(1);

  Model(NameBudget budget) throws Flaw {
    this.budget = budget;
    types = new Catalogue<>("type", MAX_TYPES, budget);
    containers = new Catalogue<>("container", Limits.TIMELINES + 1, budget);
    regions = new Names("names of states", Limits.REGIONS, budget);
    values = new Names("values of states", MAX_VALUES, budget);
    Type rootType = new Type(0, Verb.DEFINE_CONTAINER_TYPE, ROOT);
    types.add(ROOT, "/", rootType);
    containers.add(ROOT, "/", new Container(0, null, rootType, "root"));
  }

  /** The type that the statement names, which must be of this nature. */
  Type type(Statement statement, Field field, Verb definedBy) throws Flaw {
    Type type = types.get(statement, field);
    if (type.definedBy != definedBy) {
      throw new Flaw(
          "%s needs a type made by %s, and %s was made by %s"
              .formatted(
                  statement.layout.verb.title,
                  definedBy.title,
                  statement.quoted(field),
                  type.definedBy.title));
    }
    return type;
  }

  void defineType(Statement statement) throws Flaw {
    Verb verb = statement.layout.verb;
    Type owner = type(statement, Field.TYPE, Verb.DEFINE_CONTAINER_TYPE);
    owner.hasStates |= verb == Verb.DEFINE_STATE_TYPE;
    if (verb == Verb.DEFINE_LINK_TYPE) {
      type(statement, Field.START_TYPE, Verb.DEFINE_CONTAINER_TYPE);
      type(statement, Field.END_TYPE, Verb.DEFINE_CONTAINER_TYPE);
    }
    String name = statement.raw(Field.NAME);
    types.add(statement.identifier(), name, new Type(types.all.size(), verb, budget.keep(name)));
  }

  void defineValue(Statement statement) throws Flaw {
    Type type = types.get(statement, Field.TYPE);
    if (type.definedBy == Verb.DEFINE_STATE_TYPE) {
      int value = values.number(type.number, statement.identifier());
      if (value == regionsOfValues.size()) {
        regionsOfValues.push();
      }
      regionsOfValues.set(value, 0, regions.number(0, name(statement)));
    }
  }

  /** A value that was never defined is its own name. */
  int region(Statement statement, Type type) throws Flaw {
    int value = statement.find(Field.VALUE, values, type.number);
    return value < 0 ? statement.number(Field.VALUE, regions) : (int) regionsOfValues.get(value, 0);
  }

  Container create(Statement statement) throws Flaw {
    Type type = type(statement, Field.TYPE, Verb.DEFINE_CONTAINER_TYPE);
    Container parent = containers.get(statement, Field.CONTAINER);
    String name = budget.keep(name(statement));
    Container container = new Container(containers.all.size(), parent, type, name);
    containers.add(statement.identifier(), statement.raw(Field.NAME), container);
    parent.children.add(container);
    String rank = statement.raw(Field.RANK);
    container.statesNoRank = rank.equals("-1");
    container.statedRank = RankNames.rankOf(rank.isEmpty() ? name : "rank " + rank);
    if (container.statesNoRank) {
      container.statedRank = -1;
    }
    container.site = where(statement, Field.SITE, container, parent.site);
    container.host = where(statement, Field.HOST, container, parent.host);
    return container;
  }

  /** From a field, or a container of a type called Site or Host, or the parent. */
  private String where(Statement statement, Field field, Container container, String inherited)
      throws Flaw {
    String given = statement.text(field).strip();
    if (!given.isEmpty()) {
      return budget.keep(given);
    }
    // An index or export writes it for each container, so it counts each time.
    return budget.keep(
        container.type.name.equalsIgnoreCase(field.title) ? container.name : inherited);
  }

  private static String name(Statement statement) throws Flaw {
    if (!statement.has(Field.EXACT_NAME)) {
      return statement.text(Field.NAME);
    }
    try {
      String encoded = statement.raw(Field.EXACT_NAME);
      return URLDecoder.decode(encoded.substring(encoded.indexOf('=') + 1), UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw new Flaw("the name " + statement.quoted(Field.EXACT_NAME) + " is not percent-encoded");
    }
  }
}

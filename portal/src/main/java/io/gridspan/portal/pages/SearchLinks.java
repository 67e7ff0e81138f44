package io.gridspan.portal.pages;

import io.gridspan.portal.traces.search.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The addresses of the searches that differ from one by a step. */
public record SearchLinks(Search search) {
  /** As many as fit into an address, which may have 8 KiB. */
  static final int MAX_IDS = 500;

  /** A condition in force, and the search without it. */
  public record Condition(String label, String value, String without) {}

  static String page(String query) {
    return query.isEmpty() ? "/traces" : "/traces?" + query;
  }

  public String self() {
    return page(search.query());
  }

  /** Those that the form does not show in its fields. */
  public List<Condition> conditions() {
    List<Condition> all = new ArrayList<>();
    for (Search.Choice choice : search.choices()) {
      all.add(new Condition(choice.label(), choice.value(), without("where", choice.parameter())));
    }
    for (String region : search.all("region")) {
      all.add(new Condition("Region", region, without("region", region)));
    }
    if (!search.all("id").isEmpty()) {
      all.add(
          new Condition(
              "Chosen traces", String.valueOf(search.all("id").size()), with("id", List.of())));
    }
    return all;
  }

  public boolean hasRange() {
    return Stream.of("Ranks", "Seconds", "Mpi")
        .anyMatch(name -> !(search.text("min" + name) + search.text("max" + name)).isEmpty());
  }

  /** All traces, of the experiment if there is one. */
  public String cleared() {
    return page(new Search(Map.of("in", search.all("in"), "all", search.all("all"))).query());
  }

  public String ofEveryone(boolean all) {
    return with("all", all ? List.of("true") : List.of());
  }

  /** By this column, or the other way round if it is that already. Figures fall first. */
  public String sortedBy(String column) {
    String direction = direction(column);
    boolean falling = direction == null ? !column.equals("name") : direction.equals("ascending");
    return with("sort", List.of(falling ? "-" + column : column));
  }

  /** As aria-sort has it. */
  public @Nullable String direction(String column) {
    String sort = search.all("sort").isEmpty() ? "-added" : search.text("sort");
    if (sort.equalsIgnoreCase(column)) {
      return "ascending";
    }
    return sort.equalsIgnoreCase("-" + column) ? "descending" : null;
  }

  public String from(long offset) {
    return with("cursor", offset <= 0 ? List.of() : List.of(String.valueOf(offset)));
  }

  /** All pages of results as a file with this ending. */
  public String download(String ending) {
    return "/api/v1/traces." + ending + "?" + search.queryWith("limit", List.of());
  }

  String choosing(Search.Choice choice) {
    return with(
        "where",
        Stream.concat(search.all("where").stream(), Stream.of(choice.parameter())).toList());
  }

  String without(String name, String value) {
    return with(name, search.all(name).stream().filter(other -> !other.equals(value)).toList());
  }

  private String with(String name, List<String> values) {
    return page(search.queryWith(name, values));
  }
}

package io.gridspan.portal.pages;

import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.portal.traces.search.Facet;
import io.gridspan.portal.traces.search.Search;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.util.StringUtils;

/** The lists of one layer beside a search's results. */
public record DrillDown(String title, List<Values> lists) {
  /** The others are folded until one of their values is chosen. */
  private static final Set<String> OPEN = Set.of("system", "application", "format", "experiment");

  /**
   * One list.
   *
   * @param unlisted how many rarer values there are
   */
  public record Values(String key, String label, boolean open, List<Value> values, int unlisted) {}

  /** Its link chooses it, or if it is chosen takes that back. */
  public record Value(String text, int count, boolean chosen, String link) {}

  static List<DrillDown> of(List<Facet> facets, Search search) {
    Map<String, List<Values>> layers = new LinkedHashMap<>();
    for (Facet facet : facets) {
      List<Value> values =
          facet.values().stream().map(count -> value(facet, count, search)).toList();
      boolean open = OPEN.contains(facet.key()) || values.stream().anyMatch(Value::chosen);
      layers
          .computeIfAbsent(facet.layer(), layer -> new ArrayList<>())
          .add(
              new Values(
                  facet.key(), facet.label(), open, values, facet.distinct() - values.size()));
    }
    List<DrillDown> all = new ArrayList<>();
    layers.forEach(
        (layer, lists) ->
            all.add(
                new DrillDown(
                    layer.equals("trace") ? "Catalogue" : StringUtils.capitalize(layer) + " layer",
                    lists)));
    return all;
  }

  private static Value value(Facet facet, Facet.Count count, Search search) {
    SearchLinks links = new SearchLinks(search);
    Optional<Search.Choice> chosen =
        search.choices().stream()
            .filter(choice -> choice.facet().equals(facet.key()))
            .filter(choice -> Spelling.fold(choice.value()).equals(Spelling.fold(count.value())))
            .findFirst();
    return new Value(
        count.value(),
        count.count(),
        chosen.isPresent(),
        chosen
            .map(choice -> links.without("where", choice.parameter()))
            .orElseGet(() -> links.choosing(new Search.Choice(facet.key(), count.value()))));
  }
}

package io.gridspan.portal.pages;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.Visibility;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Experiments;
import io.gridspan.portal.traces.TraceService;
import io.gridspan.portal.traces.search.Search;
import io.gridspan.portal.traces.search.Searches;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The search for traces, and what can be done with those that are ticked among its results. */
@Controller
@RequestMapping("/traces")
class SearchPage {
  /** The selection's own fields. Its other parameters are the search that it was made in. */
  private static final Set<String> SELECTION = Set.of("_csrf", "trace", "do", "virtual");

  private final Searches searches;
  private final Experiments experiments;
  private final TraceService traces;

  SearchPage(Searches searches, Experiments experiments, TraceService traces) {
    this.searches = searches;
    this.experiments = experiments;
    this.traces = traces;
  }

  private enum Action {
    COMPARE,
    DOWNLOAD,
    GATHER,
    EXCLUDE,
    PUBLIC,
    PRIVATE,
    DELETE
  }

  @GetMapping
  String search(
      @AuthenticationPrincipal Caller caller,
      @RequestParam MultiValueMap<String, String> parameters,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "search",
        () -> {
          Search search = new Search(parameters);
          // A form sends its empty fields too, which nobody wants in a link that is passed on.
          return parameters.values().stream().anyMatch(values -> values.contains(""))
              ? "redirect:" + SearchLinks.page(search.query())
              : show(caller, search, model);
        },
        () -> show(caller, without(parameters, name -> name.matches("(min|max).*|q")), model));
  }

  @PostMapping("/selection")
  String selection(
      @AuthenticationPrincipal Caller caller,
      @RequestParam MultiValueMap<String, String> parameters,
      @RequestParam(name = "trace", defaultValue = "") List<Long> ticked,
      @RequestAttribute Form form,
      Model model) {
    Search search = without(parameters, SELECTION::contains);
    model.addAttribute("ticked", ticked);
    return form.attempt(
        "selection",
        () -> act(caller, ticked.stream().distinct().toList(), search, form),
        () -> show(caller, search, model));
  }

  private String act(Caller caller, List<Long> ids, Search search, Form form) {
    Action action = form.choice("do", Action.class);
    Texts.require(!ids.isEmpty(), "tick at least one trace first");
    Texts.list(ids, "the selection", SearchLinks.MAX_IDS);
    String query = ids.stream().map(id -> "id=" + id).collect(Collectors.joining("&"));
    String back = SearchLinks.page(search.query());
    String these = ids.size() == 1 ? "1 trace is" : ids.size() + " traces are";
    return switch (action) {
      case COMPARE -> {
        Texts.require(ids.size() > 1, "tick at least two traces to compare");
        yield "redirect:/traces/comparison?" + query;
      }
      case DOWNLOAD ->
          "redirect:/api/v1/traces.zip?" + query + (search.isOfEveryone() ? "&all=true" : "");
      case GATHER -> {
        long experiment = experiments.gather(caller, form.text("virtual"), ids);
        yield form.done("/traces?in=" + experiment, these + " added to this virtual experiment.");
      }
      case EXCLUDE -> {
        experiments.exclude(caller, search.experiment(), ids);
        yield form.done(back, these + " taken out of this experiment.");
      }
      case PUBLIC, PRIVATE -> {
        TraceService.TraceChange change =
            new TraceService.TraceChange(null, Visibility.valueOf(action.name()));
        changeEach(caller, ids, id -> traces.change(caller, id, change));
        yield form.done(back, these + (action == Action.PUBLIC ? " public." : " private."));
      }
      case DELETE -> {
        changeEach(caller, ids, id -> traces.delete(caller, id));
        yield form.done(back, these + " deleted.");
      }
    };
  }

  /** Changes none if one is not the caller's. */
  private void changeEach(Caller caller, List<Long> ids, Consumer<Long> change) {
    ids.forEach(id -> traces.changeable(caller, id));
    ids.forEach(change);
  }

  private String show(Caller caller, Search search, Model model) {
    Searches.Found found = searches.find(caller, search);
    model
        .addAttribute("search", search)
        .addAttribute("found", found)
        .addAttribute("links", new SearchLinks(search))
        .addAttribute("lists", DrillDown.of(found.facets(), search))
        .addAttribute("archivable", found.total() <= TraceRequest.MAX_TRACES)
        .addAttribute(
            "indexing", found.items().stream().anyMatch(trace -> !trace.state().isFinal()))
        .addAttribute("virtuals", experiments.ownNames(caller, true))
        .addAttribute(
            "experiment",
            search.experiment() == 0 ? null : experiments.get(caller, search.experiment()));
    return "traces";
  }

  private static Search without(Map<String, List<String>> parameters, Predicate<String> unwanted) {
    Map<String, List<String>> rest = new LinkedHashMap<>(parameters);
    rest.keySet().removeIf(unwanted);
    return new Search(rest);
  }
}

package io.gridspan.portal.pages;

import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Experiments;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The list of experiments, and their settings. An experiment's traces are a search. */
@Controller
@RequestMapping("/traces/experiments")
class ExperimentPages {
  private static final int EXPERIMENTS_PER_PAGE = 50;

  private final Experiments experiments;

  ExperimentPages(Experiments experiments) {
    this.experiments = experiments;
  }

  @GetMapping
  String list(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute(
        "experiments", experiments.list(caller, false, new Paging(cursor, EXPERIMENTS_PER_PAGE)));
    model.addAttribute("cursor", cursor);
    return "experiments";
  }

  @PostMapping
  String add(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    return form.attempt(
        "experiment",
        () -> "redirect:/traces?in=" + experiments.add(caller, read(form)).id(),
        () -> list(caller, null, model));
  }

  @GetMapping("/{id}")
  String edit(@AuthenticationPrincipal Caller caller, @PathVariable long id, Model model) {
    Experiments.View experiment = experiments.get(caller, id);
    if (!experiment.changeable()) {
      return "redirect:/traces?in=" + id;
    }
    model.addAttribute("experiment", experiment);
    return "edit-experiment";
  }

  @PostMapping("/{id}")
  String change(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "experiment",
        () -> {
          experiments.change(caller, id, read(form));
          return form.done("/traces?in=" + id, "The experiment is saved.");
        },
        () -> edit(caller, id, model));
  }

  @PostMapping("/{id}/delete")
  String delete(
      @AuthenticationPrincipal Caller caller, @PathVariable long id, @RequestAttribute Form form) {
    experiments.delete(caller, id);
    return form.done("/traces/experiments", "The experiment is deleted. Its traces stay.");
  }

  private static Experiments.Change read(Form form) {
    return new Experiments.Change(
        form.text("name"), form.text("description"), form.visibility(), form.has("virtual"));
  }
}

package io.gridspan.portal.pages;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Descriptions;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;

/** The systems and applications that are saved for later uploads. */
@Controller
@RequestMapping(DescriptionPages.LIST)
class DescriptionPages {
  static final String LIST = "/traces/descriptions";

  private final Descriptions descriptions;

  DescriptionPages(Descriptions descriptions) {
    this.descriptions = descriptions;
  }

  @GetMapping
  String list(@AuthenticationPrincipal Caller caller, Model model) {
    model.addAttribute("m", new MetadataForm(Metadata.NONE, descriptions.list(caller)));
    return "descriptions";
  }

  @GetMapping("/new")
  String blank(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    caller.requireComputing();
    model
        .addAttribute("layer", layer(form))
        .addAttribute("m", new MetadataForm(Metadata.NONE, List.of()));
    return "edit-description";
  }

  @PostMapping
  String add(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    Layer layer = layer(form);
    return form.attempt(
        "description",
        () -> saved(form, descriptions.add(caller, read(form, layer))),
        () -> blank(caller, form, model));
  }

  @GetMapping("/{id:[0-9]+}")
  String edit(@AuthenticationPrincipal Caller caller, @PathVariable long id, Model model) {
    Descriptions.View saved = descriptions.get(caller, id);
    model
        .addAttribute("saved", saved)
        .addAttribute("layer", saved.layer())
        .addAttribute("m", new MetadataForm(Metadata.of(saved.fields()), List.of()));
    return "edit-description";
  }

  @PostMapping("/{id:[0-9]+}")
  String change(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    Layer layer = descriptions.get(caller, id).layer();
    return form.attempt(
        "description",
        () -> saved(form, descriptions.change(caller, id, read(form, layer))),
        () -> edit(caller, id, model));
  }

  @PostMapping("/{id:[0-9]+}/delete")
  String delete(
      @AuthenticationPrincipal Caller caller, @PathVariable long id, @RequestAttribute Form form) {
    descriptions.delete(caller, id);
    return form.done(LIST, "The description is deleted. Traces keep their copies.");
  }

  private static Layer layer(Form form) {
    Layer layer = form.choice("layer", Layer.class);
    Texts.require(layer != Layer.TRACE, "only a system or an application can be saved");
    return layer;
  }

  private static Descriptions.Change read(Form form, Layer layer) {
    return new Descriptions.Change(
        MetadataForm.read(form, layer.fields()), form.has("shared"), form.has("corrects"));
  }

  private static String saved(Form form, Descriptions.View saved) {
    return form.done(LIST, "The " + saved.layer().word() + " " + saved.name() + " is saved.");
  }
}

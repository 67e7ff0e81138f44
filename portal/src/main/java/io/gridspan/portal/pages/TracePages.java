package io.gridspan.portal.pages;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Descriptions;
import io.gridspan.portal.traces.Experiments;
import io.gridspan.portal.traces.RemoteTraces;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceService;
import io.gridspan.portal.traces.TraceSources;
import io.gridspan.portal.traces.remote.RemoteFiles;
import java.io.IOException;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Where traces are added, changed and deleted, and their source code is read. */
@Controller
@RequestMapping("/traces")
class TracePages {
  private final TraceService traces;
  private final TraceSources sources;
  private final RemoteTraces remotes;
  private final RemoteFiles remoteFiles;
  private final Descriptions descriptions;
  private final Experiments experiments;

  TracePages(
      TraceService traces,
      TraceSources sources,
      RemoteTraces remotes,
      RemoteFiles remoteFiles,
      Descriptions descriptions,
      Experiments experiments) {
    this.traces = traces;
    this.sources = sources;
    this.remotes = remotes;
    this.remoteFiles = remoteFiles;
    this.descriptions = descriptions;
    this.experiments = experiments;
  }

  /** Its script sends the files and the form to the API. */
  @GetMapping("/new")
  String upload(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(defaultValue = "") String experiment,
      Model model) {
    caller.requireComputing();
    offerFields(caller, Metadata.NONE.with(Field.EXPERIMENT, experiment), model);
    model.addAttribute("hosts", remoteFiles.hosts());
    return "new-trace";
  }

  @GetMapping("/{id:[0-9]+}/edit")
  String edit(@AuthenticationPrincipal Caller caller, @PathVariable long id, Model model) {
    TraceView trace = traces.changeable(caller, id);
    offerFields(caller, Metadata.of(trace.metadata()), model);
    model.addAttribute("trace", trace).addAttribute("sources", sources.list(caller, id));
    return "edit-trace";
  }

  @PostMapping("/{id:[0-9]+}/edit")
  String change(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    MetadataForm fields =
        new MetadataForm(Metadata.of(traces.changeable(caller, id).metadata()), List.of());
    return form.attempt(
        "trace",
        () -> {
          traces.change(
              caller, id, new TraceService.TraceChange(fields.readChange(form), form.visibility()));
          return form.done("/traces/" + id, "The trace is saved.");
        },
        () -> edit(caller, id, model));
  }

  @PostMapping("/{id:[0-9]+}/delete")
  String delete(
      @AuthenticationPrincipal Caller caller, @PathVariable long id, @RequestAttribute Form form) {
    traces.delete(caller, id);
    return form.done("/traces", "Trace " + id + " is deleted.");
  }

  @PostMapping("/{id:[0-9]+}/retry")
  String retry(@AuthenticationPrincipal Caller caller, @PathVariable long id) {
    traces.retry(caller, id);
    return "redirect:/traces/" + id;
  }

  @PostMapping("/{id:[0-9]+}/check")
  String check(
      @AuthenticationPrincipal Caller caller, @PathVariable long id, @RequestAttribute Form form)
      throws IOException {
    TraceView.Remote remote = remotes.check(caller, id).remote();
    return remote != null && remote.problem().isEmpty()
        ? form.done("/traces/" + id, "The remote file is as it was indexed.")
        : "redirect:/traces/" + id;
  }

  @GetMapping("/{id:[0-9]+}/source")
  String source(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestParam String path,
      Model model)
      throws IOException {
    StoredFile source = sources.get(caller, id, path);
    model
        .addAttribute("trace", traces.get(caller, id))
        .addAttribute("source", source)
        .addAttribute("lines", sources.lines(source).orElse(null));
    return "source";
  }

  @PostMapping("/{id:[0-9]+}/source/remove")
  String removeSource(
      @AuthenticationPrincipal Caller caller, @PathVariable long id, @RequestAttribute Form form) {
    sources.remove(caller, id, form.text("path"));
    return form.done("/traces/" + id + "/edit", form.text("path") + " is removed.");
  }

  private void offerFields(Caller caller, Metadata stored, Model model) {
    model
        .addAttribute("m", new MetadataForm(stored, descriptions.list(caller)))
        .addAttribute("experiments", experiments.ownNames(caller, false));
  }
}

package io.gridspan.portal.pages;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.probe.ProbeProgram;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.probes.NewProbes;
import io.gridspan.portal.probes.ProbeRequest;
import io.gridspan.portal.probes.Probes;
import io.gridspan.portal.sites.SiteService;
import io.gridspan.portal.sites.SiteView;
import java.util.Comparator;
import java.util.List;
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

/** The form and the list of probes, the page of one, and the history of two sites. */
@Controller
@RequestMapping("/probes")
class ProbePages {
  private static final int PROBES_PER_PAGE = 25;
  private static final int SAMPLES_PER_PAGE = 200;

  private final Probes probes;
  private final NewProbes newProbes;
  private final SiteService sites;

  ProbePages(Probes probes, NewProbes newProbes, SiteService sites) {
    this.probes = probes;
    this.newProbes = newProbes;
    this.sites = sites;
  }

  @GetMapping
  String list(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute("probes", probes.list(caller, new Paging(cursor, PROBES_PER_PAGE)));
    model.addAttribute("cursor", cursor);
    model.addAttribute("sites", usableSites(caller));
    return "probes";
  }

  /** Each site has the fields "use:NAME" and "ranks:NAME". */
  @PostMapping
  String start(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    caller.requireComputing();
    return form.attempt(
        "probe",
        () -> "redirect:/probes/" + newProbes.start(caller, request(caller, form)),
        () -> list(caller, null, model));
  }

  @GetMapping("/{id:[0-9]+}")
  String probe(@AuthenticationPrincipal Caller caller, @PathVariable long id, Model model) {
    model.addAttribute("probe", probes.get(caller, id));
    model.addAttribute("units", new ProbeFigures());
    return "probe";
  }

  @GetMapping("/history")
  String history(
      @AuthenticationPrincipal Caller caller,
      @RequestParam String from,
      @RequestParam String to,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute(
        "samples", probes.history(caller, from, to, new Paging(cursor, SAMPLES_PER_PAGE)));
    model.addAttribute("from", from);
    model.addAttribute("to", to);
    model.addAttribute("units", new ProbeFigures());
    return "probe-history";
  }

  private ProbeRequest request(Caller caller, Form form) {
    List<JobRequest.SiteRequest> chosen =
        usableSites(caller).stream()
            .map(SiteView::name)
            .filter(site -> form.has("use:" + site))
            .map(
                site ->
                    new JobRequest.SiteRequest(
                        site,
                        form.number("ranks:" + site, "the number of ranks"),
                        "",
                        SlurmOptions.NONE))
            .toList();
    return new ProbeRequest(chosen, form.has("quick") ? ProbeProgram.QUICK_SECONDS : 0, List.of());
  }

  /** Those that are online come first. */
  private List<SiteView> usableSites(Caller caller) {
    return sites.list(caller, new Paging(null, Paging.MAX_LIMIT)).items().stream()
        .filter(site -> site.obstacle().isEmpty())
        .sorted(Comparator.comparing(site -> !site.online()))
        .toList();
  }
}

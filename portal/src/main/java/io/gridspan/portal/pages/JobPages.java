package io.gridspan.portal.pages;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.MachineView;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.guests.GuestView;
import io.gridspan.portal.guests.Guests;
import io.gridspan.portal.guests.Invitations;
import io.gridspan.portal.guests.QrPicture;
import io.gridspan.portal.jobs.JobFiles;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.jobs.Submissions;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.SiteService;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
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

/** The list of jobs, and the page of one. */
@Controller
@RequestMapping("/jobs")
class JobPages {
  private static final int JOBS_PER_PAGE = 25;
  private static final int FILES_PER_PAGE = 100;

  private final Jobs jobs;
  private final JobFiles files;
  private final Submissions submissions;
  private final Invitations invitations;
  private final Guests guests;

  private final SiteService sites;

  JobPages(
      Jobs jobs,
      JobFiles files,
      Submissions submissions,
      Invitations invitations,
      Guests guests,
      SiteService sites) {
    this.jobs = jobs;
    this.files = files;
    this.submissions = submissions;
    this.invitations = invitations;
    this.guests = guests;

    this.sites = sites;
  }

  @GetMapping
  String list(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable JobState state,
      @RequestParam(defaultValue = "false") boolean all,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute("jobs", jobs.list(caller, state, all, new Paging(cursor, JOBS_PER_PAGE)));
    model.addAttribute("filter", new JobFilter(state, all));
    model.addAttribute("states", JobState.values());
    model.addAttribute("cursor", cursor);
    return "jobs";
  }

  /** The parameters "inputs" and "results" are cursors into those lists. */
  @GetMapping("/{id:[0-9]+}")
  String job(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestParam(required = false) @Nullable Long inputs,
      @RequestParam(required = false) @Nullable Long results,
      Model model) {
    JobView job = jobs.get(caller, id);
    model.addAttribute("job", job);
    model.addAttribute("inputs", files.inputs(caller, id, new Paging(inputs, FILES_PER_PAGE)));
    model.addAttribute("results", files.results(caller, id, new Paging(results, FILES_PER_PAGE)));
    model.addAttribute("preview", files.preview(caller, id).orElse(null));
    if (job.request().elastic() && job.ended() == null) {
      if (!job.request().machinesOnly()) {
        showGuests(caller, id, model);
      }
      model.addAttribute(
          "joinable",
          sites.list(caller, new Paging(null, Paging.MAX_LIMIT)).items().stream()
              .filter(site -> site.obstacle().isEmpty())
              .toList());
    }
    model.addAttribute(
        "printers",
        Stream.concat(
                job.parts().stream().map(JobView.PartView::site),
                job.machines().stream().map(MachineView::site))
            .distinct()
            .toList());
    model.addAttribute("key", UUID.randomUUID());
    // A site that was offline may send its results after the job has ended.
    if (job.ended() == null
        || job.parts().stream().anyMatch(p -> p.state() != PartState.ENDED)
        || job.machines().stream().anyMatch(m -> m.state() != PartState.ENDED)) {
      model.addAttribute(
          "refresh",
          "/jobs/%d?inputs=%s&results=%s"
              .formatted(id, Objects.toString(inputs, ""), Objects.toString(results, "")));
    }
    return "job";
  }

  @PostMapping("/{id}/cancel")
  String cancel(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "job",
        () -> "redirect:/jobs/" + jobs.cancel(caller, id).id(),
        () -> job(caller, id, null, null, model));
  }

  @PostMapping("/{id}/rerun")
  String rerun(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "job",
        () -> "redirect:/jobs/" + submissions.rerun(caller, id, form.text("key")),
        () -> job(caller, id, null, null, model));
  }

  @PostMapping("/{id}/delete")
  String delete(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "job",
        () -> {
          jobs.delete(caller, id);
          return form.done("/jobs", "Job " + id + " is deleted.");
        },
        () -> job(caller, id, null, null, model));
  }

  private void showGuests(Caller caller, long id, Model model) {
    try {
      Optional<InvitationView> invitation = invitations.get(caller, id);
      List<GuestView> attached = guests.list(caller, id);
      model.addAttribute("guests", attached);
      model.addAttribute("guestRanks", GuestView.countRanks(attached));
      model.addAttribute("invitation", invitation.orElse(null));
      model.addAttribute("qr", invitation.map(found -> QrPicture.of(found.url())).orElse(null));
    } catch (Refusal justEnded) {
      // The page does without, and its next refresh shows the end.
    }
  }
}

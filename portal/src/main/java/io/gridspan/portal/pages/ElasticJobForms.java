package io.gridspan.portal.pages;

import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.MachineView;
import io.gridspan.portal.guests.Guests;
import io.gridspan.portal.guests.Invitations;
import io.gridspan.portal.jobs.Machines;
import io.gridspan.portal.people.Caller;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;

/** The forms of a job's page about its guests and machines. */
@Controller
@RequestMapping("/jobs")
class ElasticJobForms {
  private final JobPages pages;
  private final Invitations invitations;
  private final Guests guests;
  private final Machines machines;

  ElasticJobForms(JobPages pages, Invitations invitations, Guests guests, Machines machines) {
    this.pages = pages;
    this.invitations = invitations;
    this.guests = guests;
    this.machines = machines;
  }

  @PostMapping("/{id}/invitation")
  String invite(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return changeGuests(
        caller,
        id,
        form,
        model,
        () -> invitations.ensure(caller, id, new InvitationView.Request(form.has("listed"))));
  }

  @PostMapping("/{id}/invitation/renew")
  String renew(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return changeGuests(caller, id, form, model, () -> invitations.renew(caller, id));
  }

  @PostMapping("/{id}/invitation/revoke")
  String revoke(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return changeGuests(caller, id, form, model, () -> invitations.revoke(caller, id));
  }

  @PostMapping("/{id}/guests/{guest}/remove")
  String removeGuest(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @PathVariable int guest,
      @RequestAttribute Form form,
      Model model) {
    return changeGuests(caller, id, form, model, () -> guests.remove(caller, id, guest));
  }

  @PostMapping("/{id}/machines")
  String join(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @RequestAttribute Form form,
      Model model) {
    return changeMachines(
        caller,
        id,
        form,
        model,
        () -> {
          var request =
              new MachineView.Request(
                  form.number("ranks", "the number of ranks"), form.text("mpi"), null);
          machines.join(caller, id, request.at(form.text("site")));
        });
  }

  @PostMapping("/{id}/machines/{site}/leave")
  String leave(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long id,
      @PathVariable String site,
      @RequestAttribute Form form,
      Model model) {
    return changeMachines(
        caller, id, form, model, () -> machines.leave(caller, id, site, form.has("now")));
  }

  private String changeMachines(Caller caller, long id, Form form, Model model, Runnable change) {
    return change(caller, id, form, model, "machines", change);
  }

  private String changeGuests(Caller caller, long id, Form form, Model model, Runnable change) {
    return change(caller, id, form, model, "guests", change);
  }

  private String change(
      Caller caller, long id, Form form, Model model, String section, Runnable change) {
    return form.attempt(
        "job",
        () -> {
          change.run();
          return "redirect:/jobs/" + id + "#" + section;
        },
        () -> pages.job(caller, id, null, null, model));
  }
}

package io.gridspan.portal.guests;

import io.gridspan.core.api.InvitationView;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Guests")
class GuestApi {
  private final Invitations invitations;
  private final Guests guests;

  GuestApi(Invitations invitations, Guests guests) {
    this.invitations = invitations;
    this.guests = guests;
  }

  @GetMapping("/invitations")
  @Operation(summary = "The 200 newest running jobs that are listed for guests, or are your own")
  List<Invitations.Offer> offers(@AuthenticationPrincipal Caller caller) {
    return invitations.offers(caller);
  }

  @GetMapping("/jobs/{job}/invitation")
  @Operation(summary = "An elastic job's invitation, unless it is revoked")
  InvitationView invitation(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return invitations
        .get(caller, job)
        .orElseThrow(() -> Refusal.missing("invitation to job " + job + "; it was revoked"));
  }

  @PutMapping("/jobs/{job}/invitation")
  @Operation(summary = "List or unlist the invitation; one that was revoked is made anew")
  InvitationView invite(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @RequestBody InvitationView.Request request) {
    return invitations.ensure(caller, job, request);
  }

  @PostMapping("/jobs/{job}/invitation/renew")
  @Operation(summary = "Revoke the invitation, and make another")
  InvitationView renew(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return invitations.renew(caller, job);
  }

  @DeleteMapping("/jobs/{job}/invitation")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke the invitation; guests that are attached stay")
  void revoke(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    invitations.revoke(caller, job);
  }

  @GetMapping("/jobs/{job}/guests")
  @Operation(summary = "The portable ranks that are attached")
  List<GuestView> guests(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return guests.list(caller, job);
  }

  @DeleteMapping("/jobs/{job}/guests/{guest}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a portable rank from the job")
  void removeGuest(
      @AuthenticationPrincipal Caller caller, @PathVariable long job, @PathVariable int guest) {
    guests.remove(caller, job, guest);
  }
}

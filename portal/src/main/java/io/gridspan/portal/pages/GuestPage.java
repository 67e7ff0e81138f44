package io.gridspan.portal.pages;

import io.gridspan.portal.guests.Invitations;
import io.gridspan.portal.people.Caller;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

/** The jobs that an account may lend its machine to. */
@Controller
class GuestPage {
  private final Invitations invitations;

  GuestPage(Invitations invitations) {
    this.invitations = invitations;
  }

  @GetMapping("/guest")
  String offers(@AuthenticationPrincipal Caller caller, Model model) {
    model.addAttribute("offers", invitations.offers(caller));
    return "offers";
  }
}

package io.gridspan.portal.jobs.api;

import io.gridspan.core.api.MachineView;
import io.gridspan.portal.jobs.Machines;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/jobs/{job}/machines/{site}")
@Tag(name = "Guests")
class MachineApi {
  private final Machines machines;

  MachineApi(Machines machines) {
    this.machines = machines;
  }

  @PutMapping
  @Operation(summary = "Have a site join an elastic job with native ranks")
  MachineView join(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @PathVariable String site,
      @RequestBody MachineView.Request request) {
    return machines.join(caller, job, request.at(site));
  }

  @DeleteMapping
  @Operation(summary = "Have it leave at the next update; with now=true, end its ranks as lost")
  MachineView leave(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @PathVariable String site,
      @RequestParam(defaultValue = "false") boolean now) {
    return machines.leave(caller, job, site, now);
  }
}

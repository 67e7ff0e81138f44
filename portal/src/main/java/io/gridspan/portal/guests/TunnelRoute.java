package io.gridspan.portal.guests;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.ElasticJobs;
import io.gridspan.portal.jobs.Machines;
import io.gridspan.portal.web.Sessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** Where supervisors call: that of an elastic job's first site, and those of its machines. */
@Controller
class TunnelRoute {
  private final ElasticJobs jobs;
  private final Machines machines;
  private final Switchboard switchboard;

  TunnelRoute(ElasticJobs jobs, Machines machines, Switchboard switchboard) {
    this.jobs = jobs;
    this.machines = machines;
    this.switchboard = switchboard;
  }

  @GetMapping("/guests/v1/jobs/{job}")
  void tunnel(@PathVariable long job, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!jobs.isSecretOf(job, Sessions.bearerToken(request).orElse(""))) {
      throw new Refusal(
          HttpStatus.UNAUTHORIZED,
          "the secret is not that of job " + job + ", or the job has ended");
    }
    switchboard.acceptSupervisor(job, request, response);
  }

  @GetMapping("/guests/v1/machines/{part}")
  void machine(@PathVariable UUID part, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String secret = Sessions.bearerToken(request).orElse("");
    Machines.Admission admitted = machines.admit(part, secret);
    switchboard.acceptGuest(
        admitted.job(), new Entitlement(admitted.ranks(), Optional.of(secret)), request, response);
  }
}

package io.gridspan.portal.guests;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.ElasticJobs;
import io.gridspan.portal.web.Sessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** Where the supervisor of an elastic job's first site calls. */
@Controller
class TunnelRoute {
  private final ElasticJobs jobs;
  private final Switchboard switchboard;

  TunnelRoute(ElasticJobs jobs, Switchboard switchboard) {
    this.jobs = jobs;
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
}

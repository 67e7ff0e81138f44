package io.gridspan.portal.guests;

import io.gridspan.core.api.JobState;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.ElasticJobs;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseBody;

/** What an invitation opens. The token is the only credential, and no route makes a session. */
@Controller
@RequestMapping("/join/{token}")
class JoinRoutes {
  private static final MediaType WASM = MediaType.valueOf("application/wasm");

  private final Invitations invitations;
  private final ElasticJobs jobs;
  private final Switchboard switchboard;

  JoinRoutes(Invitations invitations, ElasticJobs jobs, Switchboard switchboard) {
    this.invitations = invitations;
    this.jobs = jobs;
    this.switchboard = switchboard;
  }

  /** A job as its guests see it. It is open while ranks can attach. */
  public record Invited(long id, String name, String owner, JobState state, boolean open) {}

  @GetMapping
  String page(@PathVariable String token, Model model) {
    model.addAttribute("job", invited(token));
    model.addAttribute("base", "/join/" + token);
    return "join";
  }

  @GetMapping("/job")
  @ResponseBody
  Invited invited(@PathVariable String token) {
    ElasticJobs.Summary job = jobs.summary(invitations.jobOf(token));
    boolean open = job.live() && switchboard.isConnected(job.id());
    return new Invited(job.id(), job.name(), job.owner(), job.state(), open);
  }

  @GetMapping("/module.wasm")
  ResponseEntity<Resource> module(@PathVariable String token) {
    return file(WASM, jobs.module(invitations.jobOf(token)));
  }

  @GetMapping("/inputs/{index}")
  ResponseEntity<Resource> input(@PathVariable String token, @PathVariable int index) {
    return file(MediaType.APPLICATION_OCTET_STREAM, jobs.input(invitations.jobOf(token), index));
  }

  @GetMapping("/socket")
  void socket(@PathVariable String token, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    ElasticJobs.Summary job = jobs.summary(invitations.jobOf(token));
    if (!job.live()) {
      throw new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "job " + job.id() + " is not running");
    }
    switchboard.acceptGuest(job.id(), Entitlement.INVITED, request, response);
  }

  private static ResponseEntity<Resource> file(MediaType type, Path path) {
    return ResponseEntity.ok().contentType(type).body(new FileSystemResource(path));
  }
}

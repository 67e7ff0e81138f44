package io.gridspan.portal.jobs.api;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.jobs.Submissions;
import io.gridspan.portal.jobs.Traffic;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Jobs")
class JobApi {
  private static final String KEY = "Idempotency-Key";

  private final Jobs jobs;
  private final Submissions submissions;
  private final Traffic traffic;

  JobApi(Jobs jobs, Submissions submissions, Traffic traffic) {
    this.jobs = jobs;
    this.submissions = submissions;
    this.traffic = traffic;
  }

  @GetMapping("/jobs")
  @Operation(summary = "Your jobs, the newest first; with all=true, everyone's, for administrators")
  Page<Jobs.JobLine> jobs(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable JobState state,
      @RequestParam(defaultValue = "false") boolean all,
      @ParameterObject Paging paging) {
    return jobs.list(caller, state, all, paging);
  }

  @PostMapping("/jobs")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Submit a job, which uses up the uploads that it names")
  ResponseEntity<JobView> submit(
      @AuthenticationPrincipal Caller caller,
      @RequestHeader(name = KEY, required = false) @Nullable String key,
      @RequestBody JobRequest request) {
    return created(caller, submissions.submit(caller, request, key));
  }

  @GetMapping("/jobs/{job}")
  @Operation(summary = "One job, with its parts and history")
  JobView job(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return jobs.get(caller, job);
  }

  @DeleteMapping("/jobs/{job}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a job that has ended, with its output and files")
  void deleteJob(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    jobs.delete(caller, job);
  }

  @PostMapping("/jobs/{job}/cancel")
  @Operation(summary = "Cancel a job; its state changes once its sites have stopped it")
  JobView cancel(@AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return jobs.cancel(caller, job);
  }

  @PostMapping("/jobs/{job}/rerun")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Submit a job again, with the same inputs")
  ResponseEntity<JobView> rerun(
      @AuthenticationPrincipal Caller caller,
      @RequestHeader(name = KEY, required = false) @Nullable String key,
      @PathVariable long job) {
    return created(caller, submissions.rerun(caller, job, key));
  }

  @GetMapping("/jobs/{job}/traffic")
  @Operation(summary = "What has crossed each of a job's links, over time")
  List<Traffic.LinkHistory> traffic(
      @AuthenticationPrincipal Caller caller, @PathVariable long job) {
    return traffic.ofJob(caller, job);
  }

  @GetMapping("/links")
  @Operation(summary = "The links of your 200 newest running jobs")
  List<Traffic.LiveJob> links(@AuthenticationPrincipal Caller caller) {
    return traffic.live(caller);
  }

  private ResponseEntity<JobView> created(Caller caller, long id) {
    return ResponseEntity.created(URI.create("/api/v1/jobs/" + id)).body(jobs.get(caller, id));
  }
}

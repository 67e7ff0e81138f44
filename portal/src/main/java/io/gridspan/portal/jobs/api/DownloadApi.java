package io.gridspan.portal.jobs.api;

import io.gridspan.core.api.FileView;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.api.Page;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.common.Attachments;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.jobs.JobFiles;
import io.gridspan.portal.jobs.JobLogs;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** What jobs have written. All but the preview is an attachment, which a browser never renders. */
@RestController
@RequestMapping("/api/v1/jobs/{job}")
@Tag(name = "Output and files")
class DownloadApi {

  private final JobLogs logs;
  private final JobFiles files;

  DownloadApi(JobLogs logs, JobFiles files) {

    this.logs = logs;
    this.files = files;
  }

  @GetMapping("/output")
  @Operation(summary = "The log from an offset on; waits up to 30 seconds for more")
  DeferredResult<OutputPage> output(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @RequestParam(defaultValue = "0") long offset,
      @RequestParam(name = "wait", defaultValue = "0") int seconds) {
    return logs.await(caller, job, offset, seconds);
  }

  @GetMapping("/log")
  @Operation(summary = "The log so far as one file, or one site's or stream's share of it")
  void log(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @RequestParam(required = false) @Nullable String site,
      @RequestParam(required = false) @Nullable OutputKind stream,
      HttpServletResponse response)
      throws IOException {
    logs.write(
        caller,
        job,
        new JobLogs.Share(site, stream),
        () -> Attachments.start(response, "text/plain;charset=UTF-8", "job-" + job + ".log"));
  }

  @GetMapping("/inputs")
  @Operation(summary = "The files that the job started with")
  Page<FileView> inputs(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @ParameterObject Paging paging) {
    return files.inputs(caller, job, paging);
  }

  @GetMapping("/results")
  @Operation(summary = "The files that the job has made or changed")
  Page<FileView> results(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long job,
      @ParameterObject Paging paging) {
    return files.results(caller, job, paging);
  }

  @GetMapping("/results.zip")
  @Operation(summary = "All results as a zip file")
  void resultsZip(
      @AuthenticationPrincipal Caller caller, @PathVariable long job, HttpServletResponse response)
      throws IOException {
    files.zipResults(
        caller, job, () -> Attachments.start(response, "application/zip", "job-" + job + ".zip"));
  }

  @GetMapping("/files/{file}")
  @Operation(summary = "One input or result; a Range header resumes")
  ResponseEntity<Resource> file(
      @AuthenticationPrincipal Caller caller, @PathVariable long job, @PathVariable long file) {
    FileView found = files.get(caller, job, file);
    String name = found.path().substring(found.path().lastIndexOf('/') + 1);
    return Attachments.file(files.content(found), found.sha256(), name);
  }

  @GetMapping("/preview")
  @Operation(summary = "The preview.png of rank 0's site, which may change while the job runs")
  void preview(
      @AuthenticationPrincipal Caller caller, @PathVariable long job, HttpServletResponse response)
      throws IOException {
    try (InputStream picture = files.openPreview(caller, job)) {
      response.setContentType(MediaType.IMAGE_PNG_VALUE);
      picture.transferTo(response.getOutputStream());
    }
  }
}

package io.gridspan.portal.jobs;

import io.gridspan.core.Sizes;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Stored;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.sites.SiteAgent;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** What an agent fetches and sends for a part that it has claimed. */
@RestController
@RequestMapping("/agent/v1/parts/{part}")
class PartApi {
  private final JobFiles files;
  private final JobLogs logs;
  private final ResultIntake results;
  private final PartReports reports;

  PartApi(JobFiles files, JobLogs logs, ResultIntake results, PartReports reports) {
    this.files = files;
    this.logs = logs;
    this.results = results;
    this.reports = reports;
  }

  @GetMapping("/inputs/{sha256}")
  ResponseEntity<Resource> input(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @PathVariable String sha256) {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .body(new FileSystemResource(files.input(agent, part, sha256)));
  }

  @PutMapping("/output/{stream}")
  Stored output(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @PathVariable OutputKind stream,
      @RequestParam long offset,
      InputStream body)
      throws IOException {
    byte[] piece = body.readNBytes(Stored.MAX_PIECE_BYTES + 1);
    if (piece.length > Stored.MAX_PIECE_BYTES) {
      throw Refusal.tooLarge("a piece of output may have " + Sizes.format(Stored.MAX_PIECE_BYTES));
    }
    return logs.append(agent, part, stream, offset, piece);
  }

  @PutMapping("/results")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void result(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @RequestParam String path,
      @RequestParam(defaultValue = "false") boolean executable,
      HttpServletRequest request)
      throws IOException {
    results.receive(
        agent,
        new ResultIntake.Arrival(part, path, executable, request.getContentLengthLong()),
        request.getInputStream());
  }

  @PutMapping("/trace")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void trace(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @RequestParam(defaultValue = "") String libraries,
      HttpServletRequest request)
      throws IOException {
    results.receiveTrace(
        agent, part, request.getContentLengthLong(), libraries, request.getInputStream());
  }

  @PutMapping("/report")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void report(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @RequestBody Report report) {
    reports.accept(agent, part, report);
  }
}

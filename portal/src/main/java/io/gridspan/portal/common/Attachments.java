package io.gridspan.portal.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Answers that a browser saves, and never renders. */
public final class Attachments {
  private Attachments() {}

  /** Starts an answer, once a service has found that the caller may have it. */
  public interface Start {
    OutputStream open() throws IOException;
  }

  /** Whatever may refuse the request must come before. */
  public static OutputStream start(HttpServletResponse response, String type, String name)
      throws IOException {
    response.setContentType(type);
    response.setHeader(HttpHeaders.CONTENT_DISPOSITION, disposition(name));
    return response.getOutputStream();
  }

  /** A Range header resumes it. */
  public static ResponseEntity<Resource> file(Path content, String sha256, String name) {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .eTag(sha256)
        .header(HttpHeaders.CONTENT_DISPOSITION, disposition(name))
        .body(new FileSystemResource(content));
  }

  private static String disposition(String name) {
    return ContentDisposition.attachment().filename(name, UTF_8).build().toString();
  }
}

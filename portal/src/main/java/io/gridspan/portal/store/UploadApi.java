package io.gridspan.portal.store;

import io.gridspan.core.api.Page;
import io.gridspan.core.api.UploadView;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/uploads")
@Tag(name = "Uploads")
class UploadApi {
  private final Uploads uploads;

  UploadApi(Uploads uploads) {
    this.uploads = uploads;
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(
      summary = "Store the request's body as a file for one job",
      requestBody =
          @io.swagger.v3.oas.annotations.parameters.RequestBody(
              content = @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE)))
  UploadView upload(@AuthenticationPrincipal Caller caller, HttpServletRequest request)
      throws IOException {
    if (String.valueOf(request.getContentType()).startsWith(MediaType.MULTIPART_FORM_DATA_VALUE)) {
      throw new Refusal(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE,
          "send the file itself as the body and not a form, as with curl --data-binary @FILE");
    }
    return uploads.receive(caller, request.getInputStream(), request.getContentLengthLong());
  }

  @GetMapping
  @Operation(summary = "Your uploads that no job has taken")
  Page<UploadView> uploads(@AuthenticationPrincipal Caller caller, @ParameterObject Paging paging) {
    return uploads.list(caller, paging);
  }

  @DeleteMapping("/{upload}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Drop an upload")
  void dropUpload(@AuthenticationPrincipal Caller caller, @PathVariable long upload) {
    uploads.remove(caller, List.of(upload));
  }
}

package io.gridspan.portal.traces.api;

import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Descriptions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/descriptions")
@Tag(name = "Saved descriptions")
class DescriptionApi {
  private final Descriptions descriptions;

  DescriptionApi(Descriptions descriptions) {
    this.descriptions = descriptions;
  }

  @GetMapping
  @Operation(summary = "Your saved systems and applications, and the shared ones")
  List<Descriptions.View> descriptions(@AuthenticationPrincipal Caller caller) {
    return descriptions.list(caller);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Save a system or an application for later uploads")
  Descriptions.View addDescription(
      @AuthenticationPrincipal Caller caller, @RequestBody Descriptions.Change change) {
    return descriptions.add(caller, change);
  }

  @PutMapping("/{description}")
  @Operation(summary = "Replace a saved description")
  Descriptions.View changeDescription(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long description,
      @RequestBody Descriptions.Change change) {
    return descriptions.change(caller, description, change);
  }

  @DeleteMapping("/{description}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a saved description; traces keep their copies")
  void deleteDescription(@AuthenticationPrincipal Caller caller, @PathVariable long description) {
    descriptions.delete(caller, description);
  }
}

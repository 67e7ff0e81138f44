package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.index.Picture;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.TraceContents;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/traces/{trace}")
@Tag(name = "Views")
class TimelineApi {
  private final TraceContents contents;

  TimelineApi(TraceContents contents) {
    this.contents = contents;
  }

  /**
   * @param lanes how deep its calls are drawn; 0 if it has none
   */
  record TimelineView(String name, int rank, String site, String host, int lanes) {}

  record CallView(int lane, RegionView region, double from, double to) {}

  @GetMapping("/timelines")
  @Operation(summary = "The timelines in order of rank; other routes name one by its place here")
  List<TimelineView> timelines(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    TraceIndex index = contents.index(caller, trace);
    List<TimelineView> views = new ArrayList<>();
    for (Timeline timeline : index.definitions().timelines()) {
      views.add(
          new TimelineView(
              RegionView.shorten(timeline.name()),
              timeline.rank(),
              RegionView.shorten(timeline.site()),
              RegionView.shorten(timeline.host()),
              index.lanes(views.size())));
    }
    return views;
  }

  @GetMapping("/timeline")
  @Operation(
      summary = "The calls and messages of some timelines in a window, drawn to a width in pixels")
  TimelinePicture timeline(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @ParameterObject TimelinePicture.Frame frame) {
    return TimelinePicture.of(contents.index(caller, trace), frame);
  }

  @GetMapping("/calls")
  @Operation(
      summary = "The calls that one pixel of a timeline shows, outermost first, with exact times")
  List<CallView> calls(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestParam int timeline,
      @RequestParam double from,
      @RequestParam double to) {
    TraceIndex index = contents.index(caller, trace);
    Texts.require(from <= to && Double.isFinite(to - from), "the window must end after it starts");
    List<CallView> calls = new ArrayList<>();
    for (int lane = 0; lane < index.lanes(timeline); lane++) {
      Picture.Call call = index.callAt(timeline, lane, from, to).orElse(null);
      if (call != null) {
        calls.add(new CallView(lane, RegionView.of(index, call.region()), call.from(), call.to()));
      }
    }
    return calls;
  }
}

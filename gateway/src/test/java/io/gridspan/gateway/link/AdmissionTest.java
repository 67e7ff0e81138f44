package io.gridspan.gateway.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.wire.Endpoints;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final LinkMessage.Place PLACE = new LinkMessage.Place(1, 0, 0);

  private final Sites sites = Sites.parse("a:2", "b:3", "c:1");
  private final List<Endpoints.Range> ranges = new Endpoints(sites).ranges();
  private final Terms terms = new Terms("1.0", "run", true, 8, ranges, -1, "");
  private final Admission admission = new Admission(sites, 0, terms);

  private Admission.Decision judge(Terms theirs) {
    return admission.judge(new LinkMessage.Hello("b", "a", PLACE, theirs), Set.of(1, 2));
  }

  private void assertConflict(Admission.Decision decision, String... words) {
    assertThat(decision).isInstanceOf(Admission.Conflict.class).asString().contains(words);
  }

  @Test
  void acceptsTheSameTerms() {
    assertThat(judge(terms)).isEqualTo(new Admission.Accept(1, PLACE));
  }

  @Test
  void namesWhatDiffers() {
    assertConflict(
        judge(new Terms("1.1", "run", true, 8, ranges, -1, "")), "1.0", "1.1", "same version");
    assertConflict(judge(new Terms("1.0", "run", false, 8, ranges, -1, "")), "big-endian");
    assertConflict(judge(new Terms("1.0", "run", true, 4, ranges, -1, "")), "long of 4 bytes");
    assertConflict(
        judge(new Terms("1.0", "run", true, 8, ranges.subList(0, 2), -1, "")),
        "'a:2 b:3 c:1'",
        "'a:2 b:3'");
    assertConflict(
        judge(new Terms("1.0", "run", true, 8, ranges, -1, "a: 0,5; b: 1-3; c: 4")),
        "none at site a, 'a: 0,5; b: 1-3; c: 4' at site b",
        "--placement");
    assertConflict(admission.judge(new LinkMessage.ForeignHello(2, "9.0"), Set.of(1)), "9.0");
  }

  @Test
  void aCallerThatIsNotAwaitedCannotEndTheJob() {
    Terms newer = new Terms("1.1", "run", true, 8, ranges, -1, "");
    assertThat(
            List.of(
                judge(new Terms("1.1", "another run", true, 8, ranges, -1, "")),
                admission.judge(new LinkMessage.Hello("b", "c", PLACE, terms), Set.of(1, 2)),
                admission.judge(new LinkMessage.Hello("a", "a", PLACE, terms), Set.of(1, 2)),
                admission.judge(new LinkMessage.Hello("b", "a", PLACE, terms), Set.of(2)),
                admission.judge(new LinkMessage.Hello("b", "a", PLACE, newer), Set.of(2)),
                admission.judge(new LinkMessage.ForeignHello(2, "9.0"), Set.of())))
        .hasOnlyElementsOfType(Admission.TurnAway.class);
  }
}

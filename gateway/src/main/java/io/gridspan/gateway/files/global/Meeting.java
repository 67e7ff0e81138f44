package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The applications that stripe one file. No stripe is known until all have said their sizes. */
final class Meeting {
  final long sinceNs;
  final List<Claim> claims = new ArrayList<>();

  Meeting(long sinceNs) {
    this.sinceNs = sinceNs;
  }

  /** The claim is in the meeting even if it does not fit, which then fails for all. */
  void add(Claim claim) throws Fault {
    claims.add(claim);
    for (Claim other : claims.subList(0, claims.size() - 1)) {
      if (other.applications() != claim.applications()) {
        throw disagreement("num_apps: %d and %d", other.applications(), claim.applications());
      } else if (other.elementBytes() != claim.elementBytes()) {
        throw disagreement(
            "the element: %d and %d bytes", other.elementBytes(), claim.elementBytes());
      } else if (other.application() == claim.application()) {
        throw new Fault(Fault.NOT_SAME, "two applications give my_app " + claim.application());
      }
    }
  }

  /** The numbers of the applications that have not come. */
  List<Integer> missing() {
    boolean[] isHere = new boolean[claims.get(0).applications()];
    claims.forEach(claim -> isHere[claim.application()] = true);
    return IntStream.range(0, isHere.length).filter(number -> !isHere[number]).boxed().toList();
  }

  long ranks() {
    return claims.stream().mapToLong(Claim::ranks).sum();
  }

  Stripes stripesOf(Claim claim) {
    int[] ranks = new int[claims.size()];
    claims.forEach(each -> ranks[each.application()] = each.ranks());
    return Stripes.of(ranks, claim.application(), claim.elementBytes());
  }

  private static Fault disagreement(String about, int one, int other) {
    return new Fault(Fault.NOT_SAME, "the applications disagree on " + about.formatted(one, other));
  }
}

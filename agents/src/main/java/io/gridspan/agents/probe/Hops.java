package io.gridspan.agents.probe;

import io.gridspan.core.probe.Diagnosis;
import io.gridspan.core.probe.Hop;
import java.util.ArrayList;
import java.util.List;

/** The checks so far, in their order. */
final class Hops {
  private final List<Hop> list = new ArrayList<>();

  void pass(String site, String name, String target, String detail) {
    list.add(new Hop(site, name, target, true, detail));
  }

  void fail(String site, String name, String target, String problem) {
    list.add(Diagnosis.failed(site, name, target, problem));
  }

  /** A hop that seemed sound may yet fail. */
  void add(Hop hop) {
    list.removeIf(earlier -> earlier.title().equals(hop.title()));
    list.add(hop);
  }

  boolean allPassed() {
    return list.stream().allMatch(Hop::ok);
  }

  List<Hop> list() {
    return List.copyOf(list);
  }
}

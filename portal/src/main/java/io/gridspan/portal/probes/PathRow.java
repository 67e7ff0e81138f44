package io.gridspan.portal.probes;

import io.gridspan.core.probe.ProbedPath;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import java.util.stream.Stream;

/** The fit of one path of one probe. */
@Entity
@Table(name = "probe_paths")
class PathRow {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long probeId;
  String one;
  String other;
  double latencySeconds;
  double secondsPerByte;
  double streamBytesPerSecond;

  PathRow() {}

  PathRow(long probeId, ProbedPath path) {
    List<String> ends = inOrder(path.from(), path.to());
    this.probeId = probeId;
    one = ends.get(0);
    other = ends.get(1);
    latencySeconds = path.fit().latencySeconds();
    secondsPerByte = path.fit().secondsPerByte();
    streamBytesPerSecond = path.fit().streamBytesPerSecond();
  }

  static List<String> inOrder(String from, String to) {
    return Stream.of(from, to).sorted().toList();
  }
}

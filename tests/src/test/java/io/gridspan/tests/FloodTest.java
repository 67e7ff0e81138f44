package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A sender that floods a sleeping receiver with 4 GiB fills neither gateway nor the receiver. */
final class FloodTest {
  private static final long FLOOD_BYTES = 4L << 30;
  private static final long LIMIT_MIB = 512;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  @Tag("long")
  void withLargeMessages() throws InterruptedException {
    memoryStaysBounded(64 << 20, Mpi.MPICH);
  }

  @Test
  @Tag("long")
  void withSmallMessages() throws InterruptedException {
    memoryStaysBounded(8192, Mpi.OPENMPI);
  }

  private void memoryStaysBounded(int bytes, Mpi sender) throws InterruptedException {
    Job job =
        here.job(
                "a:1:%s@127.0.0.1:%d b:1:%s"
                    .formatted(sender, Workspace.freePort(), sender.other()))
            .with("--compress", "off")
            .running(Programs.c("flood"), bytes, FLOOD_BYTES / bytes);
    Running a = job.as("a").start();
    Running b = job.as("b").start();
    a.await("all sends started");
    // Nothing can signal that a flood has stalled. Unchecked, it would bring over 512 MiB by then.
    Thread.sleep(3000);
    here.write("wake", "");
    long receiverMib = Long.parseLong(b.await("receiver's peak: (\\d+) MiB").group(1));
    assertThat(List.of(peakMib(a), peakMib(b), receiverMib))
        .as("peak resident MiB of gateway a, gateway b and the receiver")
        .allMatch(peak -> peak < LIMIT_MIB);
    System.out.printf(
        "Peaks with %d-byte messages: gateways %d and %d MiB, receiver %d MiB%n",
        bytes, peakMib(a), peakMib(b), receiverMib);
    here.write("leave", "");
    job.passed("a", a, b);
    assertThat(Link.between("a", "b", here.read("a-stats.json")).payloadBytes())
        .isGreaterThanOrEqualTo(FLOOD_BYTES);
  }

  private static long peakMib(Running gateway) {
    Matcher peak =
        Pattern.compile("(?s)Name:\\s+java\n.*VmHWM:\\s+(\\d+) kB").matcher(gateway.proc("status"));
    assertThat(peak.find()).isTrue();
    return Long.parseLong(peak.group(1)) / 1024;
  }
}

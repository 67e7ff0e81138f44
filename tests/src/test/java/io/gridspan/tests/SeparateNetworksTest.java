package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Hosts;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Site a has its gateway on a login host and its ranks on a node behind it. Site b only dials out.
 *
 * <pre>
 * node 10.0.2.2 --lan-- 10.0.2.1 login 10.0.1.1 --wan-- 10.0.1.2 away
 * </pre>
 */
final class SeparateNetworksTest {
  private static final long TRANSFER_BYTES = 16 << 20;

  @RegisterExtension final Workspace here = new Workspace();

  @ParameterizedTest(name = "{0} behind the login host")
  @EnumSource
  void ranksWithNoRouteToTheOtherSiteRunAJob(Mpi mpi) {
    try (Hosts hosts = new Hosts(here)) {
      List.of("login", "node", "away").forEach(hosts::add);
      hosts.connect("wan", "10.0.1", "login", "away");
      hosts.connect("lan", "10.0.2", "login", "node");
      assertThat(hosts.ip("node", "route", "get", "10.0.1.2").err()).contains("unreachable");
      assertThat(hosts.ip("away", "route", "get", "10.0.2.2").err()).contains("unreachable");

      // The namespace is new, so no port in it is taken.
      Job job =
          here.job("a:2:" + mpi + "@10.0.1.1:7000 b:2:" + mpi.other())
              .with("--launcher-args", "a=" + onTheNode(mpi, hosts.remoteShellTo("node")))
              .running(Programs.c("job"), "describe-and-send");
      Running a = hosts.on("login", job.as("a").env("GREETING", "good day")).start();
      Running b = hosts.on("away", job.as("b")).start();

      assertThat(job.passed("a", a, b).out())
          .contains("rank 0 runs " + mpi + " on node", "rank 1 runs " + mpi + " on node")
          .contains("rank 1 is in " + here.path("") + " with good day");
      assertThat(b.finish().out()).contains("rank 3 runs " + mpi.other() + " on away");
      assertThat(hosts.bytesSent("node", "lan")).isGreaterThan(TRANSFER_BYTES);
      assertThat(hosts.bytesSent("login", "wan")).isGreaterThan(TRANSFER_BYTES);
    }
  }

  private static String onTheNode(Mpi mpi, Path remoteShell) {
    return mpi == Mpi.OPENMPI
        ? "--host 10.0.2.2:2 --mca oob_tcp_if_include lan --mca plm_rsh_agent " + remoteShell
        : "-hosts 10.0.2.2 -localhost 10.0.2.1 -launcher rsh -launcher-exec " + remoteShell;
  }
}

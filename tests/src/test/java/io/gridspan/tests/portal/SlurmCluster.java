package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real Slurm of two nodes on loopback, with all its files in a test's folder. */
final class SlurmCluster {
  private static final String CONFIGURATION =
      """
      ClusterName=test
      SlurmctldHost=localhost(127.0.0.1)
      SlurmctldPort=%2$d
      SlurmUser=%5$s
      SlurmdUser=%5$s
      AuthInfo=socket=%1$s/munge.socket
      CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
      StateSaveLocation=%1$s/state
      SlurmdSpoolDir=%1$s/spool-%%n
      SlurmctldPidFile=%1$s/controller.pid
      SlurmdPidFile=%1$s/%%n.pid
      ProctrackType=proctrack/linuxproc
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU
      SlurmdParameters=config_overrides
      SchedulerParameters=batch_sched_delay=0
      MailProg=/bin/true
      NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=%3$d CPUs=8
      NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=%4$d CPUs=8
      PartitionName=debug Nodes=n1 Default=YES MaxTime=5
      PartitionName=short Nodes=n1,n2 MaxTime=10
      """;

  private final Workspace here;
  private final Path configuration;

  SlurmCluster(Workspace here) {
    this.here = here;
    Path folder = here.path("slurm");
    configuration =
        here.write(
            "slurm/slurm.conf",
            CONFIGURATION.formatted(
                folder,
                Workspace.freePort(),
                Workspace.freePort(),
                Workspace.freePort(),
                System.getProperty("user.name")));
    here.command("/usr/sbin/mungekey", "--create", "--keyfile=slurm/munge.key").run().succeeded();
    List<Object> munge = new ArrayList<>(List.of("/usr/sbin/munged", "--foreground", "--force"));
    Stream.of("socket", "key-file", "pid-file", "seed-file")
        .map(option -> "--" + option + "=" + folder + "/munge." + option.replace("-file", ""))
        .forEach(munge::add);
    serve(munge.toArray()).await("Created \\d+ work threads");
    serve("/usr/sbin/slurmctld", "-D", "-c").await("Running as primary controller");
    serve("/usr/sbin/slurmd", "-D", "-N", "n1");
    serve("/usr/sbin/slurmd", "-D", "-N", "n2");
    await("2 idle", "sinfo", "--noheader", "--partition=short", "--format=%D %T");
    here.atEnd(
        () -> {
          run("scancel", "--me");
          await("", "squeue", "--noheader");
        });
  }

  Path configuration() {
    return configuration;
  }

  String run(String... command) {
    return here.command((Object[]) command)
        .env("SLURM_CONF", configuration)
        .run()
        .succeeded()
        .out()
        .strip();
  }

  void awaitState(String job, String state) {
    await(state, "squeue", "--noheader", "--states=all", "--jobs=" + job, "--format=%T");
  }

  private void await(String expected, String... command) {
    Await.until(Duration.ofSeconds(90), () -> run(command).equals(expected));
    assertThat(run(command)).isEqualTo(expected);
  }

  private Running serve(Object... command) {
    Running daemon = here.command(command).env("SLURM_CONF", configuration).start();
    here.atEnd(
        () -> {
          daemon.handle().destroy();
          daemon.finish();
        });
    return daemon;
  }
}

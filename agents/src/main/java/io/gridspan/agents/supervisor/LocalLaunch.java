package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Finished;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.LauncherProcess;
import io.gridspan.gateway.site.Gateway;
import java.io.IOException;
import java.util.List;

/** The site's launcher as a child of the supervisor. */
final class LocalLaunch implements Launch {
  private final LauncherProcess launcher;

  /** To be called on the supervisor's main thread, since a sandbox dies with the calling thread. */
  LocalLaunch(List<String> command, Prepared prepared, Gateway gateway, Console console)
      throws IOException {
    Outcome diskFull =
        Outcome.failure("the job's output could not be written; the site's disk may be full");
    launcher =
        new LauncherProcess(
            Finished.builder(command, prepared.enclosure().environment()).start(),
            console,
            () -> gateway.abandon(diskFull));
    launcher
        .exitStatus()
        .thenAccept(status -> gateway.onLauncherExit(prepared.launcher().get(0), status));
    gateway.stopping().thenAccept(launcher::onJobFailed);
    gateway.complaintsExpected().thenRun(launcher::hideComplaints);
  }

  @Override
  public boolean poll() {
    return false;
  }

  @Override
  public void onStopOrder() {}

  /** At once, so that the launcher's start and the portal's answer take their time side by side. */
  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public String batchJob() {
    return "";
  }

  @Override
  public String detail() {
    return "";
  }

  @Override
  public Report.Ending finish(Report.Ending ending) throws InterruptedException {
    launcher.finish();
    return ending;
  }
}

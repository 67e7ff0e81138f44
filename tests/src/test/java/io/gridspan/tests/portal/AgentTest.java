package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An agent as a site's owner starts and sets it up. */
final class AgentTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace here = new Workspace();

  private final Api api = PORTAL.get().admin();

  @Test
  @Tag("long")
  void enrolsOnceAndThenNeedsNeitherTokenNorAddress() {
    ExtraSite site = new ExtraSite(here, api, "once");
    here.write("token", "\uFEFF" + site.token() + "\r\n");
    site.agent("once").run().exitedWith(2);
    Running first =
        site.start(site.agent("once").add("--token-file", "token").env("GRIDSPAN_URL", api.url()));
    Running twin = site.agent("once").start();

    site.agent("thief")
        .env("GRIDSPAN_URL", api.url())
        .env("GRIDSPAN_TOKEN", site.token())
        .run()
        .exitedWith(1);
    assertThat(twin.finish().exitedWith(1).err()).contains("another agent uses");
    first.handle().destroyForcibly();
    assertThat(first.finish().both()).doesNotContain(site.token());

    site.start(site.agent("once"));
    api.await(api.submit("once:2", "program", "hostname"), JobState.SUCCEEDED);
  }

  @Test
  void stopsItsJobsWhenItsSiteIsRemoved() {
    Running agent = new ExtraSite(here, api, "doomed").start();
    long id =
        api.submit(
            "doomed:1", "program", "sh", "arguments", List.of("-c", "echo up; exec sleep 600"));
    api.await(id, job -> job.outputBytes() > 0);

    api.call("DELETE", "/sites/doomed", null).expect(204);

    assertThat(agent.finish().exitedWith(1).err()).contains("refuses this agent");
    api.await(id, JobState.FAILED);
    here.assertNothingRuns();
  }

  @Test
  @Tag("long")
  void followsTheSitesSettings() {
    ExtraSite site = new ExtraSite(here, api, "tuned");
    site.start();
    site.configure(Map.of("setup", "true\r\nmodule-that-is-missing"));
    assertThat(site.awaitMachine("set-up line 2 failed").get("mpis").toString())
        .contains("Open MPI", "MPICH");
    assertThat(api.await(api.submit("tuned:1", "program", "true"), JobState.FAILED).detail())
        .contains("set-up line 2 failed");

    here.writeScript("tools/own-cc", "exec mpicc.mpich -DCOMPILER='\"own-cc\"' \"$@\"");
    here.writeScript("tools/own-run", "LAUNCHER=own-run exec mpiexec.mpich \"$@\"");
    String setup = "export PATH=" + here.path("tools") + ":$PATH MODULE=loaded; ulimit -S -n 321";
    site.configure(
        Map.of(
            "setup", setup, "cc", "own-cc", "launcher", "own-run -np {ranks}", "unconfined", true));
    String source =
        """
        #include <stdlib.h>
        int main(void) {
            return system("echo " COMPILER " $LAUNCHER $MODULE $(ulimit -n) [$GRIDSPAN_TOKEN];"
                          "setsid sleep 600 >/dev/null 2>&1 &");
        }
        """;
    long id = api.submit("tuned:1", "files", List.of(api.file("a.c", source)));

    api.await(id, JobState.SUCCEEDED);
    assertThat(api.log(id)).isEqualTo("own-cc own-run loaded 321 []\n");
    assertThat(here.processes())
        .as("a daemon of the job")
        .noneMatch(process -> process.info().command().orElse("").endsWith("/sleep"));
  }

  @Test
  void aSiteGivesUpAtTheBarrierWithoutStartingARank() {
    String makefile = "all:\n\ttest $$GRIDSPAN_SITE = a || sleep 600\n";
    long id =
        api.submit(
            "a:1 b:1",
            "files",
            List.of(api.file("Makefile", makefile)),
            "program",
            "hostname",
            "barrierSeconds",
            1);

    assertThat(api.await(id, JobState.FAILED).detail()).contains("barrier");
    assertThat(api.log(id)).isEmpty();
  }
}

package io.gridspan.agents.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.host.Script;
import io.gridspan.agents.host.SiteEnvironment;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedQueueTest {
  @TempDir Path folder;

  /** As a supervisor would make it, with a squeue that counts its calls. */
  private SharedQueue queue() {
    Map<String, String> environment =
        Map.of("PATH", folder.toString(), "SQUEUE_PARTITION", "other");
    return new SharedQueue(
        new Slurm(new SiteEnvironment(environment, environment, "")), folder.resolve("listings"));
  }

  @Test
  void allPartsShareOneCallAndItsFailure() throws Exception {
    Path calls = folder.resolve("calls");
    new Script()
        .code("#!/bin/sh")
        .code("[ -e " + calls + " ] && { echo call >>" + calls + "; echo down >&2; exit 1; }")
        .code("echo \"call$SQUEUE_PARTITION\" >" + calls)
        .code("echo '1|RUNNING|None|gridspan-1'; echo '2|RUNNING|None|private'")
        .writeTo(folder.resolve("squeue"));

    SharedQueue.Listing first = queue().since(0, "");
    assertThat(first.entries())
        .containsExactly(new QueueEntry("1", "RUNNING", "None", "gridspan-1"));
    assertThat(queue().since(first.askedAtMs(), "")).isEqualTo(first);
    assertThat(calls).hasContent("call");

    SharedQueue.Listing second = queue().since(first.askedAtMs() + 1, "");
    assertThat(second.problem()).isEqualTo("squeue failed: down");
    assertThat(queue().since(second.askedAtMs(), "")).isEqualTo(second);
    assertThat(calls).hasContent("call\ncall");
  }
}

package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.launch.SearchPath;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code gridspan doctor} on this machine, and on ones that a short PATH makes of it. */
final class DoctorTest {
  @RegisterExtension final Workspace here = new Workspace();

  @BeforeEach
  void makeBareMachine() throws IOException {
    here.writeScript("bin/apt-get", "touch installed");
    provide("bash env readlink find sort xargs cksum sha256sum flock mkdir stat touch");
  }

  @Test
  void findsTheTestsOwnMachineReadyForEveryRole() {
    JsonNode report = json(here.gridspan("doctor", "--json").run().succeeded());
    assertThat(report.get("ready").toString())
        .isEqualTo("{\"run\":true,\"portal\":true,\"agent\":true,\"portable\":true}");
    for (String name : "java native cache compiler openmpi mpich webassembly".split(" ")) {
      assertThat(checks(report).get(name)).as(name).startsWith("ok: ");
    }
    here.gridspan("doctor", "nurse").run().exitedWith(2).failedSaying("run, portal, agent");
  }

  @Test
  void saysWhatToGetWithoutJavaOrWithAnOldOne() throws IOException {
    assertThat(bare("doctor").run().exitedWith(1).out())
        .contains("java was not found", "default-jre-headless", "no cc on PATH", "no mpicc");

    String home = "old \"8\" \\ java";
    here.writeScript(home + "/bin/java", "echo 'openjdk version \"1.8.0_402\"' >&2");
    Result old = bare("doctor", "--json").env("JAVA_HOME", here.path(home)).run().exitedWith(1);
    assertThat(checks(json(old)).get("java")).contains("missing: ", home + "/bin/java is Java 8");
    assertThat(json(old).get("ready").get("run").asBoolean()).isFalse();
    assertThat(here.path("installed")).doesNotExist();
  }

  @Test
  void namesWhatABareMachineLacks() throws IOException {
    here.gridspan("--version").run().succeeded();
    provide("java");
    here.writeScript("bin/bwrap", "echo 'setting up uid map: Permission denied' >&2; exit 1");
    Result result =
        bare("doctor")
            .env("GRIDSPAN_CACHE", here.write("file", "").resolve("cache"))
            .behind("/usr/bin/prlimit", "--nofile=512")
            .run();
    assertThat(result.exitedWith(1).out())
        .contains("run (gridspan run and example): NOT READY; see cache, compiler, openmpi, mpich")
        .contains("set GRIDSPAN_CACHE", "libopenmpi-dev", "libmpich-dev", "ulimit -n 4096")
        .contains("uid map: Permission denied", "PATH lacks sbatch", "clang lld wasi-libc");
    assertThat(here.path("installed")).doesNotExist();
  }

  @Test
  void doesNotInstallWhatACheckoutNeedsToBuild() throws IOException {
    here.command(
            "sh",
            "-c",
            "cd \"$0\" && cp -r --parents gridspan .mvn pom.xml */pom.xml core/src/main gateway/src/main agents/src/main \"$1\"")
        .add(Checkout.ROOT, Files.createDirectory(here.path("copy")))
        .run()
        .succeeded();
    provide("java");
    Result result =
        here.command("copy/gridspan", "doctor")
            .env("PATH", here.path("bin"))
            .env("JAVA_HOME", "")
            .run();
    assertThat(result.exitedWith(1).out()).contains("needs default-jdk-headless maven");
    assertThat(here.path("installed")).doesNotExist();
  }

  @Test
  void theScriptsOwnCommandsGiveHelpOnABareMachine() throws IOException {
    provide("dirname");
    for (String command : List.of("release", "test", "bench")) {
      Result help = bare(command, "--help").run().succeeded();
      assertThat(help.out()).containsIgnoringCase("usage: gridspan " + command);
      assertThat(help.err()).isEmpty();
    }
    assertThat(here.path("installed")).doesNotExist();
  }

  @Test
  @Tag("long")
  void noticesALauncherThatMakesSeparateWorlds() throws IOException {
    provide("mpicc.mpich");
    here.writeScript("bin/mpiexec.mpich", "\"$3\" && \"$3\"");
    Result result =
        here.gridspan("doctor", "run", "--json")
            .env("PATH", here.path("bin") + ":" + System.getenv("PATH"))
            .run();
    Map<String, String> checks = checks(json(result.succeeded()));
    assertThat(checks.get("mpich")).startsWith("warning: ").contains("does not join two ranks");
    assertThat(checks.get("openmpi")).startsWith("ok: ");
    assertThat(checks).doesNotContainKey("slurm");
  }

  private Command bare(Object... words) {
    return here.gridspan(words).env("PATH", here.path("bin")).env("JAVA_HOME", "");
  }

  private void provide(String programs) throws IOException {
    SearchPath path = new SearchPath(Path.of("/"), System.getenv());
    for (String name : programs.split(" ")) {
      Files.createSymbolicLink(here.path("bin/" + name), path.find(name).orElseThrow());
    }
  }

  private static JsonNode json(Result result) {
    return JsonMapper.shared().readTree(result.out());
  }

  private static Map<String, String> checks(JsonNode report) {
    return report
        .get("checks")
        .valueStream()
        .collect(
            Collectors.toMap(
                check -> check.get("name").asString(),
                check -> check.get("status").asString() + ": " + check.get("detail").asString()));
  }
}

package io.gridspan.agents.supervisor;

import io.gridspan.agents.build.HeaderLibrary;
import io.gridspan.agents.build.MakeRecipe;
import io.gridspan.agents.build.Recipe;
import io.gridspan.agents.build.SourceRecipe;
import io.gridspan.agents.build.Toolchain;
import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.Script;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.spool.Endings;
import io.gridspan.core.ProcessTrees;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.OutputKind;
import io.gridspan.gateway.launch.LaunchException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a part's build in its enclosure, with the compilers' words going to the spool. */
final class Build {
  private static final Duration TIME_LIMIT = Duration.ofHours(2);

  /** A daemon that make has left behind may hold the pipe open. */
  private static final long LAST_WORDS_MS = 2000;

  private final Part part;
  private final SiteEnvironment site;
  private final Enclosure enclosure;

  Build(Part part, SiteEnvironment site, Enclosure enclosure) {
    this.part = part;
    this.site = site;
    this.enclosure = enclosure;
  }

  /** Returns the program, which is {@code named} if the job says what its Makefile makes. */
  String run(Toolchain tools, String named) throws EndedEarly, IOException, InterruptedException {
    part.reporter().onBuilding("building with " + tools.family().title());
    // Asked for again after the build, by when it is there.
    Background.call(
        "library", () -> tools.library(part.assignment().cache(), part.task().wantsTrace()));
    try {
      Optional<HeaderLibrary> library = headerLibrary();
      Recipe recipe = recipe(tools, named, library);
      Script script = part.newScript(enclosure, site.limits());
      if (library.isPresent()) {
        library.get().addTo(script, tools);
      }
      recipe.addTo(script);
      script.writeTo(part.folder().run().resolve("build"));
      int status = execute(enclosure.place(part.run()).resolve("build"));
      if (status != 0) {
        throw failure(status, "the build failed at site " + part.task().site());
      }
      return recipe.program();
    } catch (LaunchException e) {
      throw failure(1, e.toOutcome(part.task().site()).message());
    }
  }

  private Optional<HeaderLibrary> headerLibrary() throws IOException {
    return HeaderLibrary.forJob(
        new HeaderLibrary.Place(part.folder().work(), enclosure.place(part.work())),
        part.task().work().files(),
        new HeaderLibrary.Place(
            part.folder().run().resolve("header"), enclosure.place(part.run()).resolve("header")));
  }

  private Recipe recipe(Toolchain tools, String named, Optional<HeaderLibrary> library)
      throws IOException {
    Task.Work work = part.task().work();
    if (work.build() == Task.Build.SOURCES) {
      return new SourceRecipe(part.folder().work(), work, tools, library);
    }
    MakeRecipe.writeWrappers(part.folder().run().resolve("bin"), tools, library);
    return new MakeRecipe(
        part.folder().work(), work, enclosure.place(part.run()).resolve("bin"), named, library);
  }

  private int execute(Path script) throws EndedEarly, IOException, InterruptedException {
    List<String> command = enclosure.command(List.of(part.work(), part.run()), script);
    Process process =
        Finished.builder(command, enclosure.environment()).redirectErrorStream(true).start();
    OutputStream log = part.spool().stream(OutputKind.BUILD);
    CompletableFuture<Long> copy =
        Background.call("build output", () -> process.getInputStream().transferTo(log));
    try {
      boolean ended =
          part.watch()
              .await(
                  Background.call(
                      "build", () -> process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)));
      if (!ended) {
        throw failure(
            Endings.TIMED_OUT_STATUS,
            "the build at site "
                + part.task().site()
                + " took over "
                + TIME_LIMIT.toHours()
                + " hours");
      }
      return process.exitValue();
    } finally {
      ProcessTrees.kill(process.toHandle());
      Background.isDoneWithin(copy, LAST_WORDS_MS);
    }
  }

  private static EndedEarly failure(int status, String message) {
    return new EndedEarly(Endings.of(Report.Cause.BUILD_FAILED, status, message));
  }
}

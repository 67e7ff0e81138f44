package io.gridspan.agents.supervisor;

import io.gridspan.agents.build.JobFiles;
import io.gridspan.agents.build.Toolchain;
import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Processes;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Unconfined;
import io.gridspan.agents.sandbox.View;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.gateway.launch.LaunchCommand;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.LinkedMpi;
import io.gridspan.gateway.launch.Program;
import io.gridspan.gateway.launch.SearchPath;
import io.gridspan.gateway.library.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Takes a part from its inputs to a program and the tools to start it. */
final class Preparation {
  private static final long QUICK_MS = 1000;

  private final Part part;
  private final Task task;
  private final Watch watch;
  private final SiteEnvironment site;
  private final Enclosure enclosure;

  Preparation(Part part) throws EndedEarly, IOException, InterruptedException {
    this.part = part;
    task = part.task();
    watch = part.watch();
    watch.requireNoStop();
    Map<String, String> inherited = SiteEnvironment.inherited();
    inherited.put(Processes.PART_VARIABLE, part.folder().id());
    site =
        watch.await(
            Background.call(
                "set-up", () -> SiteEnvironment.after(task.settings().setup(), inherited)));
    enclosure = enclose();
  }

  Prepared prepare() throws EndedEarly, LaunchException, IOException, InterruptedException {
    Task.Work work = task.work();
    PrivateFiles.createFolders(part.folder().run());
    String name = work.program().replace("{site}", task.site());
    String wanted = task.mpi();
    if (name.contains("{mpi}")) {
      wanted = tools(wanted, Optional.empty()).family().id();
      name = name.replace("{mpi}", wanted);
    }
    JobFiles.prepare(part.folder().work(), work.files(), name);
    if (work.build() != Task.Build.NONE) {
      name = new Build(part, site, enclosure).run(tools(wanted, Optional.empty()), name);
    }
    Program program = find(name);
    Toolchain tools = tools(wanted, program.mpi());
    CompletableFuture<Library> obtaining =
        Background.call(
            "library", () -> tools.library(part.assignment().cache(), task.wantsTrace()));
    if (!Background.isDoneWithin(obtaining, QUICK_MS)) {
      part.reporter()
          .onBuilding(
              "compiling gridspan's library for "
                  + tools.family().title()
                  + ", which a site does once");
    }
    Library library = watch.await(obtaining);
    List<String> command = new ArrayList<>(List.of(program.name()));
    for (String argument : work.arguments()) {
      command.add(argument.replace("{site}", task.site()).replace("{mpi}", tools.family().id()));
    }
    List<String> launcher = tools.launcher();
    requireShown(launcher.get(0));
    launcher = LaunchCommand.withRanks(launcher, List.of(), part.ranks());
    return new Prepared(site, enclosure, tools.family(), library, launcher, command);
  }

  private Enclosure enclose() throws IOException, InterruptedException {
    SiteSettings settings = task.settings();
    String problem = "ranks that Slurm starts cannot be confined";
    if (!part.usesSlurm() && (task.mustConfine() || !settings.unconfined())) {
      // Readable folders that are refused fail the part; they must not cost it its sandbox.
      View view = new View(settings.sandboxPaths(), part.assignment().hidden(), site);
      try {
        return Bubblewrap.tryOut(site, view);
      } catch (IOException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    if (task.mustConfine()) {
      throw new IOException("this job may run only in a sandbox, but " + problem);
    }
    return new Unconfined(site.variables());
  }

  private Toolchain tools(String wanted, Optional<LinkedMpi> linked) throws LaunchException {
    Toolchain tools = new Toolchain(site, task.settings(), wanted, linked);
    requireShown(tools.mpicc().get(0));
    return tools;
  }

  /** The job's own file wins over an installed program of that name, such as "test". */
  private Program find(String name) throws LaunchException {
    Path folder = part.folder().work();
    boolean own =
        !name.startsWith("/")
            && folder.resolve(name).normalize().startsWith(folder)
            && Files.isRegularFile(folder.resolve(name));
    String path = own && !name.startsWith("./") ? "./" + name : name;
    Map<String, String> environment = new HashMap<>(enclosure.environment());
    environment.putAll(task.work().environment());
    if (!own) {
      // Before it is looked for, so that the answer does not tell what exists outside.
      requireShown(
          path.contains("/")
              ? folder.resolve(path).normalize().toString()
              : new SearchPath(folder, environment).find(path).orElse(folder).toString());
    }
    return Program.find(path, folder, environment, part.usesSlurm());
  }

  private void requireShown(String file) throws LaunchException {
    if (!Path.of(file).normalize().startsWith(part.folder().work())
        && !enclosure.shows(Path.of(file))) {
      throw new LaunchException(
          LaunchException.NOT_FOUND,
          file
              + " was not found in the sandbox; the site's owner can add its installation to the readable folders");
    }
  }
}

package io.gridspan.portal.jobs;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.JobPath;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Makefiles;
import io.gridspan.core.job.PathTree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The files that a job starts with, and what they say about how it is built. */
final class JobFolder {

  private final Map<String, Task.Input> files = new TreeMap<>();
  private final PathTree tree = new PathTree();

  /** How the program comes to be, and its name as {@link Task.Work} wants it. */
  record Recipe(Task.Build build, String program) {}

  /** An archive's files, and the folder of the job in which it lay; that ends in a slash. */
  record Archive(String folder, List<Task.Input> files) {}

  JobFolder(List<Task.Input> plain) {
    plain.forEach(this::add);
  }

  /**
   * A project is usually packed inside one folder, which is dropped so that its Makefile is at the
   * top. Data keeps its folder, since arguments name it.
   */
  JobFolder(List<Task.Input> plain, List<Archive> archives, boolean programNamed) {
    this(plain);
    for (Archive archive : archives) {
      String top = archive.files().get(0).path().replaceAll("[^/]*$|(?<=/).*", "");
      List<String> inside = new ArrayList<>();
      for (Task.Input file : archive.files()) {
        inside.add(file.path().startsWith(top) ? file.path().substring(top.length()) : "");
      }
      boolean drop =
          archive.folder().isEmpty()
              && !inside.contains("")
              && !isProject(files.keySet(), programNamed)
              && isProject(inside, programNamed);
      for (Task.Input file : archive.files()) {
        add(at(archive.folder() + file.path().substring(drop ? top.length() : 0), file));
      }
    }
  }

  List<Task.Input> files() {
    return List.copyOf(files.values());
  }

  long bytes() {
    return files.values().stream().mapToLong(Task.Input::size).sum();
  }

  Recipe recipe(JobRequest request) {
    Texts.require(
        request.stdin().isEmpty() || files.containsKey(request.stdin()),
        "the standard input '" + request.stdin() + "' is not one of the job's files");
    Texts.require(
        !request.elastic()
            || request.machinesOnly()
            || files.keySet().stream()
                .anyMatch(path -> Language.of(path).equals(Optional.of(Language.C))),
        "an elastic job needs a C source file (.c), since portable nodes run its C sources as WebAssembly; or submit it with --machines-only");
    if (hasMakefile(files.keySet())) {
      return new Recipe(Task.Build.MAKE, request.program());
    }
    if (!request.program().isEmpty()) {
      return new Recipe(Task.Build.NONE, request.program());
    }
    if (hasSources(files.keySet())) {
      return new Recipe(Task.Build.SOURCES, "");
    }
    List<Task.Input> programs = files.values().stream().filter(Task.Input::executable).toList();
    if (programs.isEmpty()) {
      // Neither a browser nor Windows marks a script as executable.
      programs =
          files.values().stream().filter(file -> file.path().matches("(?i).*\\.(ba)?sh")).toList();
    }
    Texts.require(
        programs.size() == 1,
        "there is nothing to run: send C, C++ or Fortran sources or a Makefile, or name the"
            + " program");
    return new Recipe(Task.Build.NONE, "./" + programs.get(0).path());
  }

  private void add(Task.Input file) {
    tree.add(file.path());
    files.put(file.path(), file);
    Texts.require(
        files.size() <= JobRequest.MAX_FILES, "a job may have " + JobRequest.MAX_FILES + " files");
  }

  private static Task.Input at(String path, Task.Input file) {
    return new Task.Input(JobPath.normalize(path), file.sha256(), file.size(), file.executable());
  }

  private static boolean isProject(Collection<String> paths, boolean programNamed) {
    return hasMakefile(paths) || (!programNamed && hasSources(paths));
  }

  private static boolean hasMakefile(Collection<String> paths) {
    return paths.stream().anyMatch(Makefiles::isName);
  }

  private static boolean hasSources(Collection<String> paths) {
    return paths.stream().anyMatch(path -> Language.of(path).isPresent());
  }
}

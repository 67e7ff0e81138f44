package io.gridspan.agents.build;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.JobFolders;
import io.gridspan.agents.host.Script;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Mount;
import io.gridspan.agents.sandbox.Unconfined;
import io.gridspan.agents.sandbox.View;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.PortableRuntime;
import io.gridspan.gateway.library.ProgramSources;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Compiles a job's C files into the module that portable ranks run. It leaves them as they are. */
public final class PortableBuild {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);
  private static final Pattern LONG_DOUBLE_TEXT =
      Pattern.compile("%[-+#\\d.*]{0,20}L[aefgAEFG]|\\bstrtold\\b");

  /**
   * What the caller decides, apart from the job.
   *
   * @param hidden folders and files that the sandbox must not show
   * @param unconfinedOk whether it may do without a sandbox where there is none
   */
  public record Options(
      Path cache, List<String> flags, List<String> hidden, boolean unconfinedOk) {}

  private final Options options;
  private final SiteEnvironment site;
  private final PrintWriter messages;

  public PortableBuild(Options options, SiteEnvironment site, PrintWriter messages) {
    this.options = options;
    this.site = site;
    this.messages = messages;
  }

  /** The module appears whole or not at all. */
  public void run(PortableJob job, Path module)
      throws PortableFailure, IOException, InterruptedException {
    // Beside the module, so that whoever kills this process knows where to clear up.
    Path scratch =
        Files.createTempDirectory(module.toAbsolutePath().getParent(), ".gridspan-build");
    try {
      Files.move(build(job, scratch), module, ATOMIC_MOVE);
    } finally {
      JobFolders.remove(scratch);
    }
  }

  private Path build(PortableJob job, Path scratch)
      throws PortableFailure, IOException, InterruptedException {
    WasmTools tools = WasmTools.find(site);
    Enclosure enclosure = enclose();
    Mount work = Mount.work(scratch);
    Mount inputs = Mount.readOnly(job.folder(), "inputs");
    Path folder = Files.createDirectory(scratch.resolve("sources"));
    boolean printsLongDouble = layOut(job, folder, enclosure.place(inputs));
    List<Source> sources = Source.inOrder(SourceRecipe.scan(folder, ownFiles(job)));
    List<String> inC =
        sources.stream()
            .filter(source -> source.language() == Language.C)
            .map(Source::path)
            .toList();
    if (inC.isEmpty()) {
      throw new PortableFailure(PortableVerdict.noMain(otherLanguage(sources)));
    }
    Path compiled =
        new PortableRuntime(tools.clang(), site.variables())
            .obtain(options.cache(), tools.linker());
    Mount runtime = Mount.readOnly(compiled, "runtime");
    Path header = compiled.resolve(PortableRuntime.HEADERS).resolve(ProgramSources.HEADER);
    for (String path : job.inputs()) {
      HeaderLibrary.replaceIfCopy(folder.resolve(path), header);
    }

    Files.writeString(scratch.resolve(PortableRecipe.JOB_SOURCE), job.asSource());
    Script script = new Script().enter(enclosure.place(work).resolve("sources"));
    new PortableRecipe(tools, enclosure.place(runtime), enclosure.place(work))
        .addTo(script, inC, flags(job), printsLongDouble);
    script.writeTo(scratch.resolve("build"));
    List<String> command =
        enclosure.command(List.of(work, inputs, runtime), enclosure.place(work).resolve("build"));
    judge(Finished.run(command, enclosure.environment(), TIME_LIMIT), sources);

    Path module = scratch.resolve(PortableRecipe.MODULE);
    List<String> foreign = ModuleImports.foreign(module);
    if (!foreign.isEmpty()) {
      throw new PortableFailure(PortableVerdict.cannotUse(foreign));
    }
    return module;
  }

  /** Without copies of the sources behind gridspan.h, which the runtime holds already. */
  private static List<String> ownFiles(PortableJob job) throws IOException {
    List<String> supplied = ProgramSources.names();
    return job.inputs().stream()
        .filter(
            path ->
                !supplied.contains(Path.of(path).getFileName().toString())
                    || !HeaderLibrary.liesAmongSources(job.folder().resolve(path)))
        .toList();
  }

  private Enclosure enclose() throws PortableFailure, IOException, InterruptedException {
    View view = new View(List.of(), options.hidden(), site);
    try {
      return Bubblewrap.tryOut(site, view);
    } catch (IOException e) {
      if (options.unconfinedOk()) {
        return new Unconfined(site.variables());
      }
      throw new PortableFailure(
          "portable ranks are compiled only in a sandbox, but "
              + String.valueOf(e.getMessage()).replace('\n', ' '));
    }
  }

  /**
   * Mends copies of the code, and links to the rest, which a source may include too. Returns
   * whether any code prints or reads a long double.
   */
  private static boolean layOut(PortableJob job, Path folder, Path inputs) throws IOException {
    boolean printsLongDouble = false;
    for (String path : job.inputs()) {
      Path file = folder.resolve(path);
      Files.createDirectories(file.getParent());
      if (TextFiles.isCode(file)) {
        Files.copy(job.folder().resolve(path), file).toFile().setWritable(true);
        TextFiles.mend(file, false);
        printsLongDouble |= LONG_DOUBLE_TEXT.matcher(TextFiles.text(file)).find();
      } else {
        Files.createSymbolicLink(file, inputs.resolve(path));
      }
    }
    return printsLongDouble;
  }

  private List<String> flags(PortableJob job) {
    PortableFlags given = PortableFlags.of(options.flags());
    if (!given.ignored().isEmpty()) {
      messages.println(
          "gridspan: portable ranks are compiled without " + Words.join(given.ignored()));
    }
    List<String> flags = new ArrayList<>(SourceRecipe.includeFlags(job.inputs()));
    flags.addAll(given.kept());
    return flags;
  }

  private void judge(Finished build, List<Source> sources) throws PortableFailure {
    (build.out() + build.err()).lines().forEach(messages::println);
    if (build.status() == Finished.TOO_SLOW) {
      throw new PortableFailure(
          "the build for portable ranks took over " + TIME_LIMIT.toMinutes() + " minutes");
    }
    if (build.status() != 0) {
      throw new PortableFailure(PortableVerdict.of(build.out(), otherLanguage(sources)));
    }
  }

  private static String otherLanguage(List<Source> sources) {
    return sources.stream()
        .map(Source::language)
        .filter(language -> language != Language.C)
        .map(Language::title)
        .findFirst()
        .orElse("");
  }
}

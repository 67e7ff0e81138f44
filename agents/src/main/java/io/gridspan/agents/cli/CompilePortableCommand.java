package io.gridspan.agents.cli;

import io.gridspan.agents.build.PortableBuild;
import io.gridspan.agents.build.PortableFailure;
import io.gridspan.agents.build.PortableJob;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.FileErrors;
import io.gridspan.core.job.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan compile-portable}. */
@Command(
    name = "compile-portable",
    description = "Compiles a job's C files to the WebAssembly module that portable ranks run.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class CompilePortableCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The module to write.")
  private Path out;

  @Option(
      names = "--cache",
      required = true,
      paramLabel = "DIR",
      description = "Keeps the compiled runtime.")
  private Path cache;

  @Option(names = "--flags", paramLabel = "FLAGS", description = "The job's compiler flags.")
  private String flags = "";

  @Option(
      names = "--manifest",
      paramLabel = "FILE",
      description =
          "JSON with the job's arguments and inputs. Default: no arguments, and every file of FOLDER.")
  private @Nullable Path manifest;

  @Option(
      names = "--hide",
      paramLabel = "PATH",
      description = "A folder or file that the sandbox must not show.")
  private List<Path> hidden = new ArrayList<>();

  @Option(
      names = "--unconfined-ok",
      description = "Compile without a sandbox if bubblewrap is missing or does not work.")
  private boolean unconfinedOk;

  @Parameters(paramLabel = "FOLDER", description = "The job's files.")
  private Path folder;

  @Override
  public Integer call() throws InterruptedException {
    PortableBuild.Options options = options();
    PrintWriter err = spec.commandLine().getErr();
    try {
      PortableJob job =
          manifest == null ? PortableJob.of(folder) : PortableJob.of(folder, manifest);
      new PortableBuild(options, SiteEnvironment.after("", SiteEnvironment.inherited()), err)
          .run(job, out);
      return 0;
    } catch (PortableFailure e) {
      err.println("gridspan: " + e.getMessage());
    } catch (IOException e) {
      String file =
          e instanceof FileSystemException known && known.getFile() != null
              ? known.getFile() + ": "
              : "";
      err.println("gridspan: " + file + FileErrors.describe(e));
    }
    return 1;
  }

  private PortableBuild.Options options() {
    if (Files.isDirectory(out) || !Files.isDirectory(out.resolveSibling("."))) {
      throw new ParameterException(
          spec.commandLine(), "--out must name a file in a folder that exists: " + out);
    }
    List<String> paths = hidden.stream().map(path -> path.toAbsolutePath().toString()).toList();
    try {
      return new PortableBuild.Options(cache, Words.split(flags), paths, unconfinedOk);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), "--flags: " + e.getMessage(), e);
    }
  }
}

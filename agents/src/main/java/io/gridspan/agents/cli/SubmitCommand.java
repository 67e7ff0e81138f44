package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobApi;
import io.gridspan.agents.client.JobFiles;
import io.gridspan.agents.client.JobLog;
import io.gridspan.agents.client.JobSummary;
import io.gridspan.agents.client.Submission;
import io.gridspan.agents.host.CallerEnvironment;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan submit}. */
@Command(
    name = "submit",
    description = "Sends a job to the portal of GRIDSPAN_URL, and prints its id.",
    customSynopsis = "gridspan submit --site NAME:RANKS[:MPI]... [OPTION...] FILE... [-- ARG...]")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class SubmitCommand extends ClientCommand {
  @Mixin private SubmitOptions options;

  @Option(
      names = "--wait",
      description = "Print the job's output instead, and exit with its status.")
  private boolean wait;

  @Option(names = "--keep-packed", description = "Do not unpack the archives among the files.")
  private boolean keepPacked;

  @Parameters(
      paramLabel = "FILE... [-- ARG...]",
      hideParamSyntax = true,
      description = "Sources, inputs, folders and archives; then the program's arguments.")
  private List<String> words = new ArrayList<>();

  @Override
  int run() throws IOException, InterruptedException {
    Submission job;
    try {
      job = prepare(Path.of("").toAbsolutePath());
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
    JobApi api = connect();
    long id = job.send(api).id();
    if (!wait) {
      terminal.print(Long.toString(id));
      return 0;
    }
    return await(api, id);
  }

  Submission prepare(Path directory) {
    // Picocli drops the separator.
    List<String> line = spec.commandLine().getParseResult().expandedArgs();
    int separator = line.indexOf("--");
    int fileCount = words.size() - (separator < 0 ? 0 : line.size() - separator - 1);
    List<Path> named = words.subList(0, fileCount).stream().map(Path::of).toList();
    JobFiles files = new JobFiles(directory, named, !keepPacked);
    JobRequest request =
        options.toRequest(
            files,
            words.subList(fileCount, words.size()),
            CallerEnvironment.restore(System.getenv()));
    return new Submission(request, files.entries());
  }

  private int await(JobApi api, long id) throws IOException {
    Interrupts.handle(
        (status, cause) -> {
          terminal.say("job " + id + " goes on; 'gridspan cancel " + id + "' stops it");
          System.exit(status);
        });
    terminal.say("submitted job " + id);
    JobView job = new JobLog(api, id, terminal).follow();
    if (job.state() != JobState.SUCCEEDED) {
      terminal.say(
          "job " + id + " " + job.state() + (job.detail().isEmpty() ? "" : ": " + job.detail()));
    } else if (!job.detail().isEmpty()) {
      terminal.say(job.detail());
    }
    return JobSummary.exitStatus(job);
  }
}

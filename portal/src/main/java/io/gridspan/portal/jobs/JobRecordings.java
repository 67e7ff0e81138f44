package io.gridspan.portal.jobs;

import io.gridspan.core.Sizes;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Words;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.common.Excerpts;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.sites.GridSite;
import io.gridspan.portal.sites.SiteRows;
import io.gridspan.portal.store.Blob;
import io.gridspan.portal.traces.JobTraces;
import io.gridspan.portal.traces.StoredFile;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Enters what a job has recorded in the repository of traces, with all that is known of the job.
 */
@Component
class JobRecordings {
  /** Among the job's results. */
  static final String PATH = "gridspan-trace.zip";

  /** A trace is taken even if it is this far over its owner's quota. */
  static final long OVERDRAFT_BYTES = 32 << 20;

  private static final long MIN_RECORD_BYTES = 8 << 20;
  private static final long MAX_RECORD_BYTES = 4L << 30;

  /** A packed archive is about as large as its records, counts twice, and has results beside it. */
  private static final int SHARE_OF_ROOM = 6;

  private static final int MAX_SOURCES = 1000;
  private static final Pattern SOURCE =
      Pattern.compile("(?i)(.*/)?((gnu)?makefile|.*\\.(h|hh|hpp|hxx|inc|mk|py))");

  private final JobRows rows;
  private final SiteRows sites;
  private final Quotas quotas;
  private final JobTraces traces;

  JobRecordings(JobRows rows, SiteRows sites, Quotas quotas, JobTraces traces) {
    this.rows = rows;
    this.sites = sites;
    this.quotas = quotas;
    this.traces = traces;
  }

  /** How much the job may record; 0 if it is not to be recorded. */
  long limitBytes(Job job) {
    long share = quotas.room(job.ownerId) / SHARE_OF_ROOM;
    return job.request().trace()
        ? Math.max(MIN_RECORD_BYTES, Math.min(share, MAX_RECORD_BYTES))
        : 0;
  }

  /** Within the transaction that stores the archive. A second call changes nothing. */
  void enter(Job job, Blob archive, String libraries) {
    List<StoredFile> sources =
        rows.inputs(job).stream()
            .filter(f -> Language.of(f.path()).isPresent() || SOURCE.matcher(f.path()).matches())
            .limit(MAX_SOURCES)
            .map(file -> new StoredFile(file.path(), file.sha256(), file.size()))
            .toList();
    StoredFile file = new StoredFile("job-" + job.id + ".zip", archive.sha256(), archive.size());
    traces.enter(job.ownerId, job.id, List.of(file), describe(job, libraries), sources);
  }

  private Metadata describe(Job job, String libraries) {
    JobRequest request = job.request();
    List<Part> parts = rows.parts(job);
    Metadata.Builder about = new Metadata.Builder();
    add(about, Field.NAME, "Job " + job.id + ": " + job.name);
    add(about, Field.DESCRIPTION, job.verdict == null ? "" : "The job ended early: " + job.detail);
    add(about, Field.SYSTEM, parts.stream().map(p -> p.site).collect(Collectors.joining(" + ")));
    describeMachines(about, parts);
    add(about, Field.NETWORK, parts.size() > 1 ? "gridspan links between sites" : "");
    add(about, Field.COMMUNICATION_LIBRARIES, libraries);
    add(about, Field.APPLICATION, application(job));
    add(about, Field.API, "MPI");
    rows.inputs(job).stream()
        .flatMap(file -> Language.of(file.path()).stream())
        .distinct()
        .forEach(language -> add(about, Field.LANGUAGES, language.title()));
    add(about, Field.ALLOCATED_PROCESSORS, "" + parts.stream().mapToInt(p -> p.ranks).sum());
    about.add("job", Long.toString(job.id));
    about.add(
        "ranks-by-site",
        clip(
            parts.stream().map(p -> p.site + ":" + p.ranks).collect(Collectors.joining(" ")),
            1000));
    about.add("program", clip(job.program, 1000));
    about.add("arguments", clip(Words.join(request.arguments()), 1000));
    about.add("compiler-flags", clip(request.compilerFlags(), 1000));
    about.add("outcome", job.verdict == null ? "succeeded" : outcome(job.verdict));
    return about.build();
  }

  /**
   * Sites on one host count once. Under Slurm, an agent sees the partitions but not their memory.
   */
  private void describeMachines(Metadata.Builder about, List<Part> parts) {
    List<Machine> machines =
        parts.stream()
            .flatMap(part -> Stream.ofNullable(part.siteId))
            .flatMap(id -> sites.byId(id).stream())
            .flatMap((GridSite site) -> Stream.ofNullable(site.machine()))
            .collect(Collectors.toMap(Machine::host, machine -> machine, (one, other) -> one))
            .values()
            .stream()
            .toList();
    long cores = machines.stream().mapToLong(JobRecordings::cores).sum();
    long memory = machines.stream().mapToLong(Machine::memoryBytes).sum();
    boolean batch = parts.stream().anyMatch(part -> !part.batchJob.isEmpty());
    add(about, Field.PROCESSORS, cores > 0 ? Long.toString(cores) : "");
    add(about, Field.MEMORY, memory > 0 && !batch ? Sizes.format(memory) : "");
  }

  private static long cores(Machine machine) {
    return machine.partitions().stream()
        .mapToLong(Machine.Partition::cores)
        .max()
        .orElse(machine.cores());
  }

  /** The program's name, or else that of the job's first source. */
  private String application(Job job) {
    String path =
        !job.program.isEmpty()
            ? job.program.replaceAll("[._-]?\\{(mpi|site)}", "")
            : rows.inputs(job).stream()
                .map(Task.Input::path)
                .filter(name -> Language.of(name).isPresent())
                .map(name -> name.substring(0, name.lastIndexOf('.')))
                .findFirst()
                .orElse(job.name);
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String outcome(Verdict verdict) {
    return verdict.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static void add(Metadata.Builder about, Field field, String value) {
    boolean isName = field != Field.DESCRIPTION && !field.isList();
    about.add(field.key(), clip(value, isName ? Metadata.MAX_NAME_CHARS / 3 : 1000));
  }

  /** No name or argument may cost a job its trace. Normalising can triple a text's length. */
  private static String clip(String text, int most) {
    return Excerpts.start(Excerpts.oneLine(text), most - 1);
  }
}

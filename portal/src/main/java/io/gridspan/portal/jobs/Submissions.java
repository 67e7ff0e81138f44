package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.archive.Archives;
import io.gridspan.core.job.Language;
import io.gridspan.portal.common.Attempt;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.Blob;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import io.gridspan.portal.store.Uploads;
import io.gridspan.portal.store.archive.MeteredUnpacking;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Turns a request and its uploads into a job. A request that is refused leaves the uploads. */
@Service
public class Submissions {
  private final TransactionTemplate transaction;
  private final NewJobs newJobs;
  private final JobRows rows;
  private final Uploads uploads;
  private final BlobStore store;
  private final MeteredUnpacking unpacking;

  Submissions(
      TransactionTemplate transaction,
      NewJobs newJobs,
      JobRows rows,
      Uploads uploads,
      BlobStore store,
      Intake intake,
      Settings settings) {
    this.transaction = transaction;
    this.newJobs = newJobs;
    this.rows = rows;
    this.uploads = uploads;
    this.store = store;
    unpacking = new MeteredUnpacking(store, intake, settings);
  }

  /**
   * Returns the job's id.
   *
   * @param key makes a repetition of this call return the same job; may be absent
   */
  public long submit(Caller caller, JobRequest request, @Nullable String key) {
    return once(caller, key, request, attempt -> accept(caller, request, attempt));
  }

  /** A new job with the same request and inputs. */
  public long rerun(Caller caller, long id, @Nullable String key) {
    return once(
        caller,
        key,
        id,
        attempt ->
            transaction.execute(
                status -> {
                  Job old = rows.lockVisible(caller, id);
                  if (old.ownerId != caller.id()) {
                    throw Refusal.forbidden("only its owner may run job " + id + " again");
                  }
                  JobFolder folder = new JobFolder(rows.inputs(old));
                  return newJobs.create(caller, old.request(), old.name, folder, attempt);
                }));
  }

  private long once(
      Caller caller, @Nullable String key, Object request, Function<Attempt, Long> create) {
    caller.requireComputing();
    Attempt attempt = Attempt.of(key, request);
    try {
      return newJobs.earlier(caller, attempt).orElseGet(() -> create.apply(attempt));
    } catch (Refusal | DataIntegrityViolationException | PersistenceException e) {
      // Its twin may have got through in the meantime, and taken the uploads.
      return newJobs.earlier(caller, attempt).orElseThrow(() -> e);
    }
  }

  private long accept(Caller caller, JobRequest request, Attempt attempt) {
    newJobs.checkSites(caller, request);
    try (BlobStore.Batch batch = store.batch()) {
      List<Task.Input> plain = new ArrayList<>();
      List<Task.Input> packed = new ArrayList<>();
      for (JobRequest.FileRequest file : request.files()) {
        Blob blob = uploads.get(caller, file.upload());
        batch.pin(blob.sha256());
        (Archives.isArchiveName(file.path()) && !file.packed() ? packed : plain)
            .add(new Task.Input(file.path(), blob.sha256(), blob.size(), file.executable()));
      }
      JobFolder folder =
          new JobFolder(plain, unpack(caller, packed, batch), !request.program().isEmpty());
      return transaction.execute(
          status -> {
            uploads.remove(
                caller, request.files().stream().map(JobRequest.FileRequest::upload).toList());
            return newJobs.create(caller, request, name(request), folder, attempt);
          });
    }
  }

  private List<JobFolder.Archive> unpack(
      Caller caller, List<Task.Input> packed, BlobStore.Batch batch) {
    if (packed.isEmpty()) {
      return List.of();
    }
    List<List<Task.Input>> contents = unpacking.unpack(caller.id(), packed, batch);
    List<JobFolder.Archive> archives = new ArrayList<>();
    for (int i = 0; i < packed.size(); i++) {
      String path = packed.get(i).path();
      archives.add(
          new JobFolder.Archive(path.substring(0, path.lastIndexOf('/') + 1), contents.get(i)));
    }
    return archives;
  }

  private static String name(JobRequest request) {
    if (!request.name().isEmpty()) {
      return request.name();
    }
    List<String> paths = request.files().stream().map(JobRequest.FileRequest::path).toList();
    String path =
        Stream.of(
                Stream.of(request.program()).filter(program -> !program.isEmpty()),
                paths.stream().filter(file -> Language.of(file).isPresent()),
                paths.stream())
            .flatMap(Function.identity())
            .findFirst()
            .orElse("job");
    String name = Archives.withoutEnding(path.substring(path.lastIndexOf('/') + 1));
    return name.isEmpty() ? "job" : name;
  }
}

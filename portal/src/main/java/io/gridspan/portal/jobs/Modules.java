package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Task;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.store.Blob;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Which elastic jobs await their WebAssembly module, and what becomes of a build. Only its end is
 * recorded, messages and all, so a build that a restart cut short is simply due again.
 */
@Service
@Transactional
public class Modules {
  private final EntityManager db;
  private final JobRows rows;
  private final JobLogs logs;
  private final Lifecycle lifecycle;
  private final People people;
  private final Quotas quotas;

  Modules(
      EntityManager db,
      JobRows rows,
      JobLogs logs,
      Lifecycle lifecycle,
      People people,
      Quotas quotas) {
    this.db = db;
    this.rows = rows;
    this.logs = logs;
    this.lifecycle = lifecycle;
    this.people = people;
    this.quotas = quotas;
  }

  /** Published when {@link #due} may have changed. */
  public record Moved() {}

  /**
   * What a module is made of.
   *
   * @param trusted it is an administrator's, and may be compiled where there is no sandbox
   */
  public record Sources(
      List<Task.Input> inputs, List<String> arguments, String flags, boolean trusted) {}

  /** The oldest first. */
  public List<Long> due() {
    return db.createQuery(
            """
            select id from Job where ended is null and elastic and moduleSha256 is null
              and not machinesOnly and admitted is not null and verdict is null order by id""",
            Long.class)
        .getResultList();
  }

  /** Empty unless the job still wants its module. */
  public Optional<Sources> sources(long id) {
    return waiting(id)
        .map(
            job ->
                new Sources(
                    rows.inputs(job),
                    job.request().arguments(),
                    job.request().compilerFlags(),
                    people.active(job.ownerId).filter(Caller::isAdmin).isPresent()));
  }

  public void succeed(long id, byte[] messages, Blob module) {
    conclude(
        id,
        messages,
        job -> {
          job.moduleSha256 = module.sha256();
          job.chargedBytes += module.size();
          quotas.adjust(job.ownerId, module.size());
        });
  }

  public void fail(long id, byte[] messages, String cause) {
    conclude(
        id,
        messages,
        job -> job.condemn(Verdict.BUILD_FAILED, 1, OutputKind.PORTABLE_NODES + ": " + cause));
  }

  private void conclude(long id, byte[] messages, Consumer<Job> outcome) {
    waiting(id)
        .ifPresent(
            job -> {
              if (messages.length > 0) {
                logs.add(job, OutputKind.PORTABLE_NODES, OutputKind.BUILD, messages);
              }
              outcome.accept(job);
              lifecycle.advance(job);
            });
  }

  private Optional<Job> waiting(long id) {
    return rows.lock(id).filter(job -> job.awaitsModule() && job.verdict == null);
  }
}

package io.gridspan.portal.guests;

import io.gridspan.portal.jobs.ElasticJobs;
import io.gridspan.portal.people.Caller;
import java.util.List;
import org.springframework.stereotype.Service;

/** Shows a job's owner who is attached, and removes guests. */
@Service
public class Guests {
  private final ElasticJobs jobs;
  private final Switchboard switchboard;

  Guests(ElasticJobs jobs, Switchboard switchboard) {
    this.jobs = jobs;
    this.switchboard = switchboard;
  }

  public List<GuestView> list(Caller caller, long job) {
    jobs.require(caller, job);
    return switchboard.guests(job);
  }

  public void remove(Caller caller, long job, int id) {
    jobs.require(caller, job);
    switchboard.remove(job, id);
  }
}

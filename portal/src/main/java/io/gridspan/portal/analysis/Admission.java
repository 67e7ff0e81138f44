package io.gridspan.portal.analysis;

import io.gridspan.portal.common.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.http.HttpStatus;

/** Limits the tasks of one kind that wait or are under way. */
final class Admission {
  private final String tasks;
  private final int most;
  private final int mostPerUser;
  private final List<Long> users = new ArrayList<>();

  Admission(String tasks, int most, int mostPerUser) {
    this.tasks = tasks;
    this.most = most;
    this.mostPerUser = mostPerUser;
  }

  synchronized void enter(long user) {
    if (Collections.frequency(users, user) >= mostPerUser) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          "you have " + mostPerUser + " " + tasks + " under way; wait until one has ended");
    }
    if (users.size() >= most) {
      throw new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE,
          "the portal is busy with other " + tasks + "; try again soon");
    }
    users.add(user);
  }

  synchronized void leave(long user) {
    users.remove(Long.valueOf(user));
  }
}

package io.gridspan.portal.guests;

import io.gridspan.portal.common.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** The valid link of an elastic job. Whoever changes it holds the job's lock. */
@Entity
@Table(name = "invitations")
class Invitation {
  @Id long jobId;
  String token = newToken();
  boolean listed;

  Invitation() {}

  Invitation(long jobId) {
    this.jobId = jobId;
  }

  static String newToken() {
    return Secrets.generate("");
  }

  String path() {
    return "/join/" + token;
  }
}

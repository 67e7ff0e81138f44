package io.gridspan.portal.store;

import io.gridspan.core.api.UploadView;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A file that awaits its job. */
@Entity
@Table(name = "uploads")
class Upload {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long ownerId;
  String sha256;
  long size;
  Instant created;

  Upload() {}

  Upload(long ownerId, Blob blob) {
    this.ownerId = ownerId;
    sha256 = blob.sha256();
    size = blob.size();
    created = Instant.now();
  }

  UploadView view() {
    return new UploadView(id, size, sha256);
  }
}

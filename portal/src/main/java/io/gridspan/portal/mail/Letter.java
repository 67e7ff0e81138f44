package io.gridspan.portal.mail;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A mail that the server has yet to take. */
@Entity
@Table(name = "letters")
class Letter {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  String recipient;
  String subject;
  String body;
  Instant written;
  Instant due;
  int attempts;

  Letter() {}

  Letter(String recipient, String subject, String body) {
    this.recipient = recipient;
    this.subject = subject;
    this.body = body;
    written = Instant.now();
    due = written;
  }
}

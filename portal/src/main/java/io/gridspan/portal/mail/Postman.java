package io.gridspan.portal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Address;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.mail.MailException;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.mail.javamail.JavaMailSenderImpl;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Hands letters to the SMTP server, and tries again for three days. */
@Component
class Postman {
  private static final Logger LOG = LoggerFactory.getLogger(Postman.class);
  private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);
  private static final int MAX_DOUBLINGS = 10;

  private final JavaMailSenderImpl server = new JavaMailSenderImpl();
  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final Outbox outbox;
  private final String from;

  Postman(EntityManager db, TransactionTemplate transaction, Outbox outbox, Settings settings) {
    this.db = db;
    this.transaction = transaction;
    this.outbox = outbox;
    from =
        settings.has(Setting.MAIL_FROM)
            ? settings.text(Setting.MAIL_FROM)
            : "gridspan@" + URI.create(settings.publicUrl()).getHost();
    String security = settings.text(Setting.MAIL_SECURITY).toLowerCase(Locale.ROOT);
    int usualPort = security.equals("tls") ? 465 : security.equals("starttls") ? 587 : 25;
    int port = settings.number(Setting.MAIL_PORT);
    server.setHost(settings.text(Setting.MAIL_HOST));
    server.setPort(port == 0 ? usualPort : port);
    server.setDefaultEncoding(UTF_8.name());
    if (settings.has(Setting.MAIL_USER)) {
      server.setUsername(settings.text(Setting.MAIL_USER));
      server.setPassword(settings.text(Setting.MAIL_PASSWORD));
    }
    Properties smtp = server.getJavaMailProperties();
    smtp.setProperty("mail.smtp.ssl.enable", String.valueOf(security.equals("tls")));
    smtp.setProperty("mail.smtp.starttls.enable", String.valueOf(security.equals("starttls")));
    smtp.setProperty("mail.smtp.starttls.required", String.valueOf(security.equals("starttls")));
    smtp.setProperty("mail.smtp.ssl.checkserveridentity", "true");
    for (String limit : List.of("connectiontimeout", "timeout", "writetimeout")) {
      smtp.setProperty("mail.smtp." + limit, "30000");
    }
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void deliver() {
    if (!outbox.isEnabled()) {
      return;
    }
    List<Letter> due =
        db.createQuery("from Letter where due <= :now order by id", Letter.class)
            .setParameter("now", Instant.now())
            .setMaxResults(100)
            .getResultList();
    for (Letter letter : due) {
      boolean done = send(letter) || letter.written.plus(GIVE_UP_AFTER).isBefore(Instant.now());
      transaction.executeWithoutResult(status -> settle(db.find(Letter.class, letter.id), done));
    }
  }

  private boolean send(Letter letter) {
    SimpleMailMessage message = new SimpleMailMessage();
    message.setFrom(from);
    message.setTo(letter.recipient);
    message.setSubject(letter.subject);
    message.setText(letter.body);
    try {
      server.send(message);
      return true;
    } catch (MailException e) {
      LOG.warn(
          "cannot send mail to {} through {}: {}",
          letter.recipient,
          new Address(String.valueOf(server.getHost()), server.getPort()),
          NestedExceptionUtils.getMostSpecificCause(e).getMessage());
      return false;
    }
  }

  private void settle(Letter letter, boolean done) {
    if (done) {
      db.remove(letter);
    } else {
      letter.due = Instant.now().plusSeconds(2L << Math.min(letter.attempts++, MAX_DOUBLINGS));
    }
  }
}

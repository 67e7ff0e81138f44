package io.gridspan.portal.settings;

import java.util.Locale;

/** The keys of portal.conf, and their defaults. */
public enum Setting {
  LISTEN("listen", "127.0.0.1"),
  PUBLIC_URL("public-url", ""),
  TRUSTED_PROXIES("trusted-proxies", ""),
  HTTPS_CERTIFICATE("https.certificate", ""),
  HTTPS_KEY("https.key", ""),
  DATABASE_URL("database.url", ""),
  DATABASE_USER("database.user", "gridspan"),
  DATABASE_PASSWORD("database.password", ""),
  DATABASE_PROGRAMS("database.programs", ""),
  LOCAL_SITES("local-sites", "a,b"),
  RELAY_LISTEN("relay.listen", ""),
  RELAY_HOST("relay.host", ""),
  RELAY_PORT("relay.port", "0"),
  MAIL_HOST("mail.host", ""),
  MAIL_PORT("mail.port", "0"),
  MAIL_SECURITY("mail.security", "starttls"),
  MAIL_USER("mail.user", ""),
  MAIL_PASSWORD("mail.password", ""),
  MAIL_FROM("mail.from", ""),
  QUOTA("limits.quota", "20G"),
  UNPACKED("limits.unpacked", "4G"),
  OUTPUT("limits.output", "1G"),
  REMOTE("limits.remote", "20G"),
  TRACE_HOSTS("traces.hosts", "");

  private final String key;
  private final String fallback;

  Setting(String key, String fallback) {
    this.key = key;
    this.fallback = fallback;
  }

  public String key() {
    return key;
  }

  String fallback() {
    return fallback;
  }

  public String variable() {
    return "GRIDSPAN_" + key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }
}

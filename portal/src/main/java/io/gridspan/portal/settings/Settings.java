package io.gridspan.portal.settings;

import io.gridspan.core.Sizes;
import io.gridspan.core.Texts;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The settings of one run of the portal, all checked when they are loaded. */
public final class Settings {
  /** In the data folder. */
  public static final String FILE = "portal.conf";

  private final Path data;
  private final Path kit;
  private final int port;
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);

  private Settings(Path data, Path kit, int port) {
    this.data = data;
    this.kit = kit;
    this.port = port;
  }

  /** A variable of the environment wins over the line in DATA/portal.conf. */
  public static Settings load(Path data, Path kit, int port, Map<String, String> environment)
      throws IOException {
    Settings settings = new Settings(data, kit, port);
    settings.values.putAll(SettingsFile.read(data.resolve(FILE)));
    for (Setting setting : Setting.values()) {
      String value = environment.get(setting.variable());
      if (value != null) {
        settings.values.put(setting, value);
      }
    }
    for (Setting setting : Setting.values()) {
      try {
        settings.check(setting);
      } catch (IllegalArgumentException e) {
        throw new IOException("the setting " + setting.key() + " is wrong: " + e.getMessage(), e);
      }
    }
    return settings;
  }

  public Path data() {
    return data;
  }

  /** The folder with the gridspan command that sites run. */
  public Path kit() {
    return kit;
  }

  public int port() {
    return port;
  }

  public String text(Setting setting) {
    String value = values.getOrDefault(setting, setting.fallback());
    return value.isEmpty() && setting != Setting.LOCAL_SITES ? setting.fallback() : value;
  }

  public boolean has(Setting setting) {
    return !text(setting).isEmpty();
  }

  public long size(Setting setting) {
    return Sizes.parse(text(setting));
  }

  public int number(Setting setting) {
    return Integer.parseInt(text(setting));
  }

  /** A relative path starts at the data folder. */
  public Path path(Setting setting) {
    return data.resolve(text(setting));
  }

  public List<String> list(Setting setting) {
    return Stream.of(text(setting).split("[,\\s]+")).filter(word -> !word.isEmpty()).toList();
  }

  public boolean https() {
    return has(Setting.HTTPS_CERTIFICATE);
  }

  /** Where people reach the portal, without a final slash. Links never come from a request. */
  public String publicUrl() {
    return has(Setting.PUBLIC_URL)
        ? text(Setting.PUBLIC_URL).replaceAll("/+$", "")
        : (https() ? "https://" : "http://") + new Address(ownHost(text(Setting.LISTEN)), port);
  }

  /** The address by which this machine reaches a listener of its own. */
  public static String ownHost(String listen) {
    return listen.equals("0.0.0.0") || listen.equals("::") ? "127.0.0.1" : listen;
  }

  private void check(Setting setting) {
    String value = text(setting);
    if (value.isEmpty()) {
      return;
    }
    switch (setting) {
      case LISTEN, RELAY_LISTEN, RELAY_HOST, MAIL_HOST ->
          Texts.require(
              value.matches("[A-Za-z0-9._-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*"),
              "it must be a host's name or address without a port, not '" + value + "'");
      case PUBLIC_URL ->
          Texts.require(
              value.matches("https?://[\\w.:\\[\\]-]+/*"),
              "it must be http://HOST[:PORT] or https://HOST[:PORT], without a path");
      case HTTPS_CERTIFICATE, HTTPS_KEY -> {
        Texts.require(
            https() && has(Setting.HTTPS_KEY), "HTTPS needs both https.certificate and https.key");
        Texts.require(Files.isReadable(path(setting)), path(setting) + " cannot be read");
      }
      case DATABASE_URL ->
          Texts.require(
              value.startsWith("jdbc:postgresql:"),
              "it must be as jdbc:postgresql://HOST:PORT/DATABASE");
      case LOCAL_SITES -> {
        List<String> names = list(setting);
        names.forEach(Site::requireName);
        Texts.require(
            names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
                == names.size(),
            "it names a site twice");
      }
      case RELAY_PORT, MAIL_PORT ->
          Texts.require(
              value.matches("[0-9]{1,5}") && number(setting) <= 65_535,
              "it must be a port, not '" + value + "'");
      case MAIL_SECURITY ->
          Texts.require(value.matches("(?i)starttls|tls|none"), "it must be starttls, tls or none");
      case TRACE_HOSTS -> {
        for (String host : list(setting)) {
          Texts.require(
              host.matches("([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:.]+])(:[0-9]{1,5})?"),
              "each entry must be HOST or HOST:PORT, not '" + host + "'");
        }
      }
      case QUOTA, UNPACKED, OUTPUT, REMOTE ->
          Texts.require(size(setting) > 0, "it must be above 0");
      default -> {}
    }
  }
}

package io.gridspan.portal;

import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.database.Database;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The Spring application, and the settings in Spring's words. */
@SpringBootApplication(
    proxyBeanMethods = false,
    exclude = UserDetailsServiceAutoConfiguration.class)
@EnableScheduling
class PortalApplication {
  static ConfigurableApplicationContext start(Settings settings, Database database)
      throws IOException {
    // Variables such as DEBUG or SERVER_PORT are meant for other programs.
    StandardEnvironment environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("settings", properties(settings)));
    return new SpringApplicationBuilder(PortalApplication.class)
        .environment(environment)
        .initializers(
            context -> {
              context.getBeanFactory().registerSingleton("settings", settings);
              context.getBeanFactory().registerSingleton("database", new Connections(database));
            })
        .run();
  }

  private static Map<String, Object> properties(Settings settings) throws IOException {
    Map<String, Object> values = new HashMap<>();
    values.put("spring.config.location", "classpath:/application.properties");
    values.put("server.address", settings.text(Setting.LISTEN));
    values.put("server.port", settings.port());
    // Under the data folder, so that a portal that is killed leaves nothing elsewhere.
    Path scratch = PrivateFiles.createFolders(settings.data().resolve("web"));
    values.put("server.tomcat.basedir", scratch.toString());
    // Browsers do not keep the cookies of one host's ports apart.
    values.put("server.servlet.session.cookie.name", "gridspan-" + settings.port());
    values.put("server.servlet.session.cookie.secure", settings.publicUrl().startsWith("https:"));
    values.put(
        "server.tomcat.remoteip.internal-proxies",
        Stream.concat(
                Stream.of("127.0.0.1", "0:0:0:0:0:0:0:1"),
                settings.list(Setting.TRUSTED_PROXIES).stream())
            .map(Pattern::quote)
            .collect(Collectors.joining("|")));
    if (settings.https()) {
      String bundle = "spring.ssl.bundle.pem.portal.";
      values.put("server.ssl.bundle", "portal");
      values.put(bundle + "reload-on-update", true);
      values.put(
          bundle + "keystore.certificate", settings.path(Setting.HTTPS_CERTIFICATE).toString());
      values.put(bundle + "keystore.private-key", settings.path(Setting.HTTPS_KEY).toString());
    }
    return values;
  }

  /** Not as properties, in which Spring would expand a password's "${". */
  private record Connections(Database database) implements JdbcConnectionDetails {
    @Override
    public String getUsername() {
      return database.user();
    }

    @Override
    public String getPassword() {
      return database.password();
    }

    @Override
    public String getJdbcUrl() {
      return database.url();
    }
  }
}

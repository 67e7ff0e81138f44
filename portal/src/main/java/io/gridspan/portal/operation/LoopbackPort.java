package io.gridspan.portal.operation;

import io.gridspan.core.job.Address;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import org.apache.catalina.connector.Connector;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Where the local agents call. A certificate names the public host, so with HTTPS they get HTTP.
 */
@Component
class LoopbackPort implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  private final Settings settings;
  private final Connector plain = new Connector();

  LoopbackPort(Settings settings) {
    this.settings = settings;
  }

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    if (settings.https() && settings.has(Setting.LOCAL_SITES)) {
      plain.setPort(0);
      plain.setProperty("address", "127.0.0.1");
      factory.addAdditionalConnectors(plain);
    }
  }

  String url() {
    return "http://"
        + (settings.https()
            ? new Address("127.0.0.1", plain.getLocalPort())
            : new Address(Settings.ownHost(settings.text(Setting.LISTEN)), settings.port()));
  }
}

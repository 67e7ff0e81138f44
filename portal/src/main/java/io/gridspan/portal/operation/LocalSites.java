package io.gridspan.portal.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Daemons;
import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.common.KitCommand;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.sites.Enrolments;
import io.gridspan.portal.sites.SiteService;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Runs an agent for each local site, and starts it again when it dies. An agent ends when its
 * standard input does, so none outlives even a portal that is killed; their jobs go on.
 */
@Component
public class LocalSites {
  private static final Logger LOG = LoggerFactory.getLogger(LocalSites.class);
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final long MAX_PAUSE_MILLIS = 30_000;

  private final Settings settings;
  private final Enrolments enrolments;
  private final SiteService sites;
  private final LoopbackPort port;
  private final Map<String, Process> agents = new HashMap<>();
  private volatile boolean stopped;

  LocalSites(Settings settings, Enrolments enrolments, SiteService sites, LoopbackPort port) {
    this.settings = settings;
    this.enrolments = enrolments;
    this.sites = sites;
    this.port = port;
  }

  /** Returns when they are online, or have had their time. */
  public void start(Caller admin) throws InterruptedException {
    List<String> names = settings.list(Setting.LOCAL_SITES);
    for (String name : names) {
      enrolments.forLocalSite(name, admin.id());
      Daemons.start("site " + name, () -> keep(name, admin));
    }
    Instant deadline = Instant.now().plus(PATIENCE);
    for (String name : names) {
      while (!stopped && !sites.get(admin, name).online()) {
        if (Instant.now().isAfter(deadline)) {
          LOG.warn("the local site {} is not online yet", name);
          break;
        }
        Thread.sleep(100);
      }
    }
  }

  @EventListener(ContextClosedEvent.class)
  synchronized void stop() throws InterruptedException {
    stopped = true;
    agents.values().forEach(Process::destroy);
    for (Process agent : agents.values()) {
      if (!agent.waitFor(10, TimeUnit.SECONDS)) {
        agent.destroyForcibly();
      }
    }
  }

  private void keep(String name, Caller admin) {
    long pauseMillis = 0;
    try {
      while (!stopped) {
        Instant start = Instant.now();
        String outcome = runOnce(name, admin);
        if (stopped) {
          return;
        }
        boolean lasted = Duration.between(start, Instant.now()).toSeconds() > 5;
        pauseMillis = lasted ? 500 : Math.min(2 * pauseMillis + 500, MAX_PAUSE_MILLIS);
        LOG.warn("the agent of site {} is started again, since {}", name, outcome);
        Thread.sleep(pauseMillis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String runOnce(String name, Caller admin) throws InterruptedException {
    try {
      Process agent = launch(name, enrolments.forLocalSite(name, admin.id()).token());
      Daemons.start("log of site " + name, () -> copyLog(name, agent));
      return "it ended with status " + agent.waitFor();
    } catch (IOException | RuntimeException e) {
      return "it did not start: " + e.getMessage();
    }
  }

  private synchronized Process launch(String name, String token) throws IOException {
    if (stopped) {
      throw new IOException("the portal is stopping");
    }
    Path folder = PrivateFiles.createFolders(settings.data().resolve("sites").resolve(name));
    List<String> arguments =
        new ArrayList<>(List.of("agent", "--dir", folder.toString(), "--until-eof"));
    arguments.addAll(List.of("--hide", settings.data().toString()));
    if (settings.https()) {
      arguments.addAll(List.of("--hide", settings.path(Setting.HTTPS_KEY).toString()));
    }
    ProcessBuilder builder = KitCommand.of(settings.kit(), folder, arguments);
    builder.environment().put("GRIDSPAN_URL", port.url());
    builder.environment().put("GRIDSPAN_TOKEN", token);
    Process agent = builder.start();
    agents.put(name, agent);
    return agent;
  }

  private static void copyLog(String name, Process agent) {
    try (BufferedReader lines = agent.inputReader(UTF_8)) {
      for (String line; (line = lines.readLine()) != null; ) {
        LOG.info("{}: {}", name, line.replaceFirst("^gridspan: ", ""));
      }
    } catch (IOException closed) {
      // The agent was stopped.
    }
  }
}

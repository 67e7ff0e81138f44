package io.gridspan.portal.pages;

import io.gridspan.core.Version;
import io.gridspan.core.api.JobState;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.mail.Outbox;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.sites.Presence;
import java.io.File;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

/** The state of the portal, for its administrators. */
@Controller
class AdminPage {
  /** Those that cannot hold a secret, as even the database's URL may. */
  private static final List<Setting> SHOWN =
      List.of(
          Setting.LISTEN,
          Setting.LOCAL_SITES,
          Setting.RELAY_HOST,
          Setting.MAIL_HOST,
          Setting.QUOTA,
          Setting.UNPACKED,
          Setting.OUTPUT,
          Setting.REMOTE,
          Setting.TRACE_HOSTS);

  private final Jobs jobs;
  private final Presence presence;
  private final Outbox outbox;
  private final Settings settings;

  AdminPage(Jobs jobs, Presence presence, Outbox outbox, Settings settings) {
    this.jobs = jobs;
    this.presence = presence;
    this.outbox = outbox;
    this.settings = settings;
  }

  @GetMapping("/admin")
  String state(@AuthenticationPrincipal Caller caller, Model model) {
    caller.requireAdmin();
    Map<JobState, Long> unfinished = new EnumMap<>(JobState.class);
    for (JobState state : JobState.values()) {
      if (!state.isFinal()) {
        unfinished.put(state, jobs.countUnfinished(state));
      }
    }
    Map<String, String> shown = new LinkedHashMap<>();
    SHOWN.forEach(setting -> shown.put(setting.key(), settings.text(setting)));
    File data = settings.data().toFile();
    model
        .addAttribute("unfinished", unfinished)
        .addAttribute("sitesOnline", presence.countOnline())
        .addAttribute("version", Version.current())
        .addAttribute("started", presence.listeningSince())
        .addAttribute("dataFolder", data.toString())
        .addAttribute("diskBytes", data.getTotalSpace())
        .addAttribute("freeBytes", data.getUsableSpace())
        .addAttribute("ownDatabase", !settings.has(Setting.DATABASE_URL))
        .addAttribute("mailIsOn", outbox.isEnabled())
        .addAttribute("mailWaiting", outbox.waiting())
        .addAttribute("settings", shown);
    return "admin";
  }
}

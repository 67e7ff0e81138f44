package io.gridspan.agents.site;

import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.spool.JsonFile;
import io.gridspan.core.Texts;
import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Poll;
import io.gridspan.gateway.launch.Nodes;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

/** Finds the credential by which the portal knows this agent, and enrols if there is none. */
final class Identity {
  private static final int CREDENTIAL_BYTES = 32;
  private static final int MAX_NAME_CHARS = 32;

  /**
   * The file's contents.
   *
   * @param pending made for an enrolment, of which the answer may have been lost; or empty
   */
  record Saved(String url, String credential, String pending) {
    @Override
    public String toString() {
      return "a credential for " + url;
    }
  }

  /** A credential that works, and the orders that it brought. */
  record Admitted(AgentApi api, Orders orders) {}

  private final AgentOptions options;
  private final JsonFile<Saved> file;
  private final String url;
  private Saved saved;

  /** Throws IllegalArgumentException if the agent was given too little to try. */
  Identity(AgentOptions options, Path path) {
    this.options = options;
    file = new JsonFile<>(path, Saved.class);
    saved = file.read().orElse(new Saved("", "", ""));
    url = options.url().isEmpty() ? saved.url : options.url();
    Texts.require(!url.isEmpty(), "set GRIDSPAN_URL to the portal's address");
    Texts.require(
        !(options.token() + saved.credential + saved.pending).isEmpty(),
        "set GRIDSPAN_TOKEN to the site's token from the portal, or name a file that holds it with --token-file");
    new AgentApi(url, options.token()).url(); // Refuses a malformed address or token.
  }

  String url() {
    return url;
  }

  /** Whether the address has ever been seen to be the portal's. */
  boolean hasSignedIn() {
    return saved.url.equals(url) && !saved.credential.isEmpty() && saved.pending.isEmpty();
  }

  /** May be called again after any failure. The old credential is kept until a new one works. */
  Admitted signIn(Poll poll) throws IOException {
    for (String credential : List.of(saved.credential, saved.pending)) {
      try {
        if (!credential.isEmpty()) {
          return admit(credential, poll);
        }
      } catch (Refusal refusal) {
        if (refusal.status() != 401) {
          throw refusal;
        }
      }
    }
    Texts.require(
        !options.token().isEmpty(),
        "the portal no longer knows this agent; get a new token for the site, and set GRIDSPAN_TOKEN to it");
    if (saved.pending.isEmpty()) {
      byte[] random = new byte[CREDENTIAL_BYTES];
      new SecureRandom().nextBytes(random);
      save(
          new Saved(
              saved.url.isEmpty() ? url : saved.url,
              saved.credential,
              Base64.getUrlEncoder().withoutPadding().encodeToString(random)));
    }
    new AgentApi(url, "").enrol(new Enrolment(options.token(), name(), saved.pending));
    return admit(saved.pending, poll);
  }

  private Admitted admit(String credential, Poll poll) throws IOException {
    AgentApi api = new AgentApi(url, credential);
    Orders orders = api.orders(poll);
    save(new Saved(url, credential, ""));
    return new Admitted(api, orders);
  }

  private void save(Saved next) throws IOException {
    if (!next.equals(saved)) {
      file.writeDurably(next);
      saved = next;
    }
  }

  private String name() {
    String host = Nodes.hostName().replaceFirst("\\..*", "");
    return options.name().isEmpty()
        ? host.substring(0, Math.min(host.length(), MAX_NAME_CHARS))
        : options.name();
  }
}

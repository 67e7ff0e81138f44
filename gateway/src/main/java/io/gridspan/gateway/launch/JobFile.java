package io.gridspan.gateway.launch;

import io.gridspan.core.job.Address;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.rank.RankCredentials;
import java.nio.file.Path;
import java.util.List;

/**
 * The job file of docs/rank-protocol.md. Its paths are those that the ranks see.
 *
 * @param addresses where ranks on other nodes reach the gateway
 * @param hold whether keepers wait for the start barrier
 */
public record JobFile(
    RankCredentials credentials,
    LinkSettings site,
    Path library,
    Path socket,
    List<Address> addresses,
    boolean hold) {
  public String text() {
    StringBuilder text = new StringBuilder();
    text.append("id=" + credentials.idInHex() + "\n");
    text.append("token=" + credentials.tokenInHex() + "\n");
    text.append("site=" + site.name() + "\n");
    text.append("sites=" + site.sites().count() + "\n");
    text.append("library=" + library + "\n");
    if (site.isRecorded()) {
      text.append("recorder=" + Library.recorderOf(library) + "\n");
    }
    text.append("host=" + Nodes.hostName() + "\n");
    text.append("socket=" + socket + "\n");
    for (Address address : addresses) {
      text.append("address=" + address.host() + " " + address.port() + "\n");
    }
    return text.append(hold ? "hold=1\n" : "").toString();
  }
}

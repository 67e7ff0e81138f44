package io.gridspan.core.predict.replay;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.script.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How a script went with one placement.
 *
 * @param workSeconds of all ranks together
 * @param skippedWaits those that would never have ended
 */
public record Replay(double seconds, double workSeconds, List<LinkLoad> links, int skippedWaits) {
  private static final int MAX_SKIPPED_WAITS = 10_000;

  public static Replay of(Script script, Grid grid, Placement placement) throws IOException {
    return on(script, new Network(grid, placement.sites(), placement::siteOf));
  }

  /** As if the first site had room for all ranks. */
  public static Replay atOneSite(Script script, Grid grid, Sites sites) throws IOException {
    return on(script, new Network(grid, sites, rank -> 0));
  }

  private static Replay on(Script script, Network network) throws IOException {
    Operations operations = new Operations(script, network);
    long origin = script.lifetime().begin();
    List<Player> players = new ArrayList<>();
    for (int rank = 0; rank < script.ranks(); rank++) {
      players.add(new Player(script, network, operations, rank, origin));
    }
    try {
      int skipped = playToTheEnd(script, network.agenda, players);
      return new Replay(
          players.stream().mapToDouble(Player::clock).max().orElse(0),
          players.stream().mapToDouble(Player::workSeconds).sum(),
          network.loads(),
          skipped);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Where all wait for each other, as in a trace with holes, the one furthest behind goes on. */
  private static int playToTheEnd(Script script, Agenda agenda, List<Player> players)
      throws IOException {
    for (int skipped = 0; skipped <= MAX_SKIPPED_WAITS; skipped++) {
      agenda.run();
      Optional<Player> stuck =
          players.stream().filter(Player::isBlocked).min(Comparator.comparingLong(Player::played));
      if (stuck.isEmpty()) {
        return skipped;
      }
      stuck.get().release();
    }
    throw script.refusal(
        "its sends, receives and collectives do not fit together, so it cannot be replayed");
  }

  public double bytesAcross() {
    return links.stream().mapToDouble(LinkLoad::bytes).sum();
  }
}

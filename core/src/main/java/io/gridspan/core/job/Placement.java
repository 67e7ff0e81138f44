package io.gridspan.core.job;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.Decoding;
import io.gridspan.core.FileErrors;
import io.gridspan.core.trace.Ranks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which site has each rank of MPI_COMM_WORLD. A site's processes take its ranks in rising order.
 * The text has a line for each site, in any order:
 *
 * <pre>
 * # a comment
 * a: 0-3,8,10
 * b: 4-7,9,11
 * </pre>
 */
public final class Placement {
  public static final int MAX_FILE_BYTES = 8 << 20;

  /** Of a placement's text. Each rank learns the whole placement from one frame. */
  public static final int MAX_RANKS = 250_000;

  private static final int BRIEF_CHARS = 120;
  private static final int NOWHERE = -1;
  private static final int QUOTED_CHARS = 60;

  private final Sites sites;
  private final int[] siteOfRank;

  private Placement(Sites sites, int[] siteOfRank) {
    this.sites = sites;
    this.siteOfRank = siteOfRank;
  }

  /** What a job has by default: the first site has the first ranks, and so on. */
  public static Placement inOrder(Sites sites) {
    int[] siteOfRank = new int[sites.totalRanks()];
    for (int site = 0; site < sites.count(); site++) {
      Arrays.fill(siteOfRank, sites.firstRank(site), sites.firstRank(site + 1), site);
    }
    return new Placement(sites, siteOfRank);
  }

  /** From the place in {@code sites} of each rank's site. */
  public static Placement of(Sites sites, int[] siteOfRank) {
    require(
        siteOfRank.length == sites.totalRanks(),
        "the placement has " + siteOfRank.length + " ranks, and the job " + sites.totalRanks());
    Placement placement = new Placement(sites, siteOfRank.clone());
    for (int site = 0; site < sites.count(); site++) {
      requireSize(sites.get(site), placement.ranksOf(site).length);
    }
    return placement;
  }

  /** Whatever is wrong with the file is an {@link IllegalArgumentException} that names it. */
  public static Placement read(Path file, Sites sites) {
    String shown = "the placement " + file;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      require(bytes.length <= MAX_FILE_BYTES, "it is larger than 8 MiB");
      return parse(Decoding.text(bytes), sites);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + shown + ": " + FileErrors.describe(e), e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(shown + ": " + e.getMessage(), e);
    }
  }

  /** Checks that every rank is at one site, and that each site has as many as it should. */
  public static Placement parse(String text, Sites sites) {
    require(
        sites.totalRanks() <= MAX_RANKS,
        "a job with a placement has at most " + MAX_RANKS + " ranks, not " + sites.totalRanks());
    int[] siteOfRank = new int[sites.totalRanks()];
    Arrays.fill(siteOfRank, NOWHERE);
    BitSet listed = new BitSet();
    List<String> lines = text.replace("\uFEFF", "").replace('\u00A0', ' ').lines().toList();
    for (int number = 0; number < lines.size(); number++) {
      String line = lines.get(number).split("#", 2)[0].strip();
      try {
        if (!line.isEmpty()) {
          place(line, sites, listed, siteOfRank);
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line " + (number + 1) + ": " + e.getMessage(), e);
      }
    }
    int missing = listed.nextClearBit(0);
    if (missing < sites.count()) {
      throw new IllegalArgumentException("no line gives the ranks of site " + sites.name(missing));
    }
    return new Placement(sites, siteOfRank);
  }

  /** For the text in a job's description, which is empty if the job has no placement. */
  public static Placement parseOrInOrder(String text, Sites sites) {
    return text.isEmpty() ? inOrder(sites) : parse(text, sites);
  }

  private static void place(String line, Sites sites, BitSet listed, int[] siteOfRank) {
    int colon = line.indexOf(':');
    require(
        colon > 0 && colon < line.length() - 1,
        "a line is a site and its ranks, such as 'a: 0-3,8', not " + quoted(line));
    int site = find(line.substring(0, colon).strip(), sites);
    require(!listed.get(site), "site " + sites.name(site) + " has a line already");
    listed.set(site);
    Ranks ranks = Ranks.parse(line.substring(colon + 1).replaceAll("\\s+", " "));
    require(
        ranks.highest() < siteOfRank.length,
        "the job's ranks are 0 to " + (siteOfRank.length - 1) + ", without " + ranks.highest());
    for (int rank = 0; rank <= ranks.highest(); rank++) {
      if (ranks.contains(rank)) {
        if (siteOfRank[rank] != NOWHERE) {
          throw new IllegalArgumentException(
              "rank " + rank + " is at site " + sites.name(siteOfRank[rank]) + " already");
        }
        siteOfRank[rank] = site;
      }
    }
    requireSize(sites.get(site), ranks.count());
  }

  /** Letter case counts only where it tells two sites apart. */
  private static int find(String name, Sites sites) {
    if (sites.indexOf(name) >= 0) {
      return sites.indexOf(name);
    }
    List<String> names = sites.list().stream().map(Site::name).toList();
    List<String> alike = names.stream().filter(name::equalsIgnoreCase).toList();
    require(
        alike.size() == 1,
        "the job has no site " + quoted(name) + ", only " + String.join(", ", names));
    return sites.indexOf(alike.get(0));
  }

  private static void requireSize(Site site, int placed) {
    require(
        placed == site.ranks(),
        "site " + site.name() + " has room for " + site.ranks() + " ranks, and is given " + placed);
  }

  private static String quoted(String text) {
    String start = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
    return "'" + start.replaceAll("\\p{Cntrl}", "?") + "'";
  }

  public Sites sites() {
    return sites;
  }

  /** The place in {@link #sites} of the site that has this rank. */
  public int siteOf(int rank) {
    return siteOfRank[rank];
  }

  /** In rising order. */
  public int[] ranksOf(int site) {
    return IntStream.range(0, siteOfRank.length).filter(rank -> siteOf(rank) == site).toArray();
  }

  /** Such as {@code 0-3,8}. */
  public String rangesOf(int site) {
    BitSet members = new BitSet();
    Arrays.stream(ranksOf(site)).forEach(members::set);
    return Ranks.of(members).toString();
  }

  public boolean isInOrder() {
    return equals(inOrder(sites));
  }

  /** The text that {@link #parse} reads, which is the same for equal placements. */
  public String format() {
    return IntStream.range(0, sites.count())
        .mapToObj(site -> sites.name(site) + ": " + rangesOf(site) + "\n")
        .collect(Collectors.joining());
  }

  /** One short line for messages, which differs wherever the placement does. */
  public String brief() {
    String line = format().strip().replace("\n", "; ");
    if (line.length() <= BRIEF_CHARS) {
      return line;
    }
    return line.substring(0, BRIEF_CHARS) + "... (" + UUID.nameUUIDFromBytes(toBytes()) + ")";
  }

  /** The place of each rank's site. */
  public byte[] toBytes() {
    byte[] bytes = new byte[siteOfRank.length];
    for (int rank = 0; rank < bytes.length; rank++) {
      bytes[rank] = (byte) siteOfRank[rank];
    }
    return bytes;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Placement placement
        && sites.equals(placement.sites)
        && Arrays.equals(siteOfRank, placement.siteOfRank);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(siteOfRank);
  }

  @Override
  public String toString() {
    return format();
  }
}

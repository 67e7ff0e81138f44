package io.gridspan.core.job;

import java.util.Optional;
import java.util.regex.Pattern;

/** One cluster's part of a job. A site without an address only dials out. */
public record Site(String name, int ranks, Optional<Mpi> mpi, Optional<Address> address) {
  public static final int MAX_RANKS = 65_536;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,31}");

  public Site {
    requireName(name);
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException("a site has 1 to " + MAX_RANKS + " ranks, not " + ranks);
    }
  }

  /** With no address, and whichever MPI it finds. */
  public Site(String name, int ranks) {
    this(name, ranks, Optional.empty(), Optional.empty());
  }

  /** Returns the name, or says why no site can have it. */
  public static String requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a site's name has 1 to 32 letters, digits, '.', '_' or '-' and starts with a letter or"
              + " digit; '"
              + name
              + "' does not");
    }
    return name;
  }

  /** Parses {@code NAME:RANKS[:MPI][@HOST:PORT]}. */
  public static Site parse(String text) {
    int at = text.indexOf('@');
    String[] parts = (at < 0 ? text : text.substring(0, at)).split(":", -1);
    if (parts.length < 2 || parts.length > 3) {
      throw new IllegalArgumentException(
          "a site is NAME:RANKS[:MPI][@HOST:PORT], such as a:4, not '" + text + "'");
    }
    return new Site(
        parts[0],
        Numbers.parse(parts[1], "the number of ranks", 1, MAX_RANKS),
        parts.length == 3 ? Optional.of(Mpi.parse(parts[2])) : Optional.empty(),
        at < 0 ? Optional.empty() : Optional.of(Address.parse(text.substring(at + 1))));
  }

  @Override
  public String toString() {
    return name
        + ":"
        + ranks
        + (mpi.isPresent() ? ":" + mpi.get().id() : "")
        + (address.isPresent() ? "@" + address.get() : "");
  }
}

package io.gridspan.core.job;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The sites of a job, in the order that numbers their ranks. */
public record Sites(List<Site> list) {
  public static final int MAX_SITES = 64;

  public Sites {
    list = List.copyOf(list);
    if (list.isEmpty() || list.size() > MAX_SITES) {
      throw new IllegalArgumentException(
          "a job has 1 to " + MAX_SITES + " sites, not " + list.size());
    }
    Set<String> names = new HashSet<>();
    for (Site site : list) {
      if (!names.add(site.name())) {
        throw new IllegalArgumentException(
            "two sites are named " + site.name() + "; give each a name of its own");
      }
    }
  }

  public static Sites parse(String... sites) {
    return new Sites(Stream.of(sites).map(Site::parse).toList());
  }

  public int count() {
    return list.size();
  }

  public Site get(int index) {
    return list.get(index);
  }

  public String name(int index) {
    return list.get(index).name();
  }

  /** Returns -1 if there is no such site. */
  public int indexOf(String name) {
    for (int index = 0; index < count(); index++) {
      if (name(index).equals(name)) {
        return index;
      }
    }
    return -1;
  }

  /** The number in MPI_COMM_WORLD of a site's first rank. */
  public int firstRank(int index) {
    int first = 0;
    for (int earlier = 0; earlier < index; earlier++) {
      first += get(earlier).ranks();
    }
    return first;
  }

  public int totalRanks() {
    return firstRank(count());
  }
}

package io.gridspan.core.predict;

import io.gridspan.core.job.Placement;
import io.gridspan.core.trace.otf2.Collective;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Records a random program. As it goes, it works out each rank's time on links that have only
 * latency, which takes no matching and no simulation.
 */
final class RandomJob {
  static final long LATENCY = 20_000;
  private static final List<Collective> KINDS =
      List.of(Collective.ALLREDUCE, Collective.BCAST, Collective.REDUCE, Collective.SCAN);

  /** A rank's time in the recording, and across sites. */
  private record Clock(int rank, long recorded, long across) {}

  /** What ends a request. */
  private interface Ending {
    void write(long time) throws IOException;
  }

  private record Request(List<Clock> needs, Ending ending) {}

  private final Recording job;
  private final Placement placement;
  private final Random random;
  private final Clock[] clocks;
  private final List<List<Request>> open = new ArrayList<>();
  private long requests;

  RandomJob(Recording job, Placement placement, Random random) throws IOException {
    this.job = job;
    this.placement = placement;
    this.random = random;
    clocks = new Clock[placement.sites().totalRanks()];
    for (int rank = 0; rank < clocks.length; rank++) {
      clocks[rank] = new Clock(rank, 0, 0);
      open.add(new ArrayList<>());
    }
    collective();
    for (int step = random.nextInt(80); step > 0; step--) {
      switch (random.nextInt(5)) {
        case 0 -> collective();
        case 1 -> waitForSome(anyRank());
        default -> message(anyRank(), anyRank());
      }
    }
    for (int rank = 0; rank < clocks.length; rank++) {
      await(rank, "MPI_Waitall", open.get(rank));
    }
    job.finalizeAt(Arrays.stream(clocks).mapToLong(Clock::recorded).toArray());
  }

  double seconds() {
    return Arrays.stream(clocks).mapToLong(Clock::across).max().orElseThrow() / 1e6;
  }

  private int anyRank() {
    return random.nextInt(clocks.length);
  }

  private Clock work(int rank) {
    long ticks = 1 + random.nextInt(random.nextBoolean() ? 10 : 30_000);
    clocks[rank] = new Clock(rank, clocks[rank].recorded + ticks, clocks[rank].across + ticks);
    return clocks[rank];
  }

  private void message(int from, int to) throws IOException {
    int tag = random.nextInt(2);
    long bytes = random.nextInt(4096);
    long id = ++requests;
    Clock sent = work(from);
    long time = sent.recorded;
    if (random.nextBoolean()) {
      job.call(from, "MPI_Send", time, time, out -> out.send(time, to, job.world, tag, bytes));
    } else {
      job.call(
          from,
          "MPI_Isend",
          time,
          time,
          out -> out.isend(time, to, job.world, tag, bytes, -id - 1));
      open.get(from).add(new Request(List.of(), end -> job.rank(from).isendComplete(end, -id - 1)));
    }
    if (random.nextBoolean()) {
      Ending ending = end -> job.rank(to).recv(end, from, job.world, tag, bytes);
      await(to, "MPI_Recv", List.of(new Request(List.of(sent), ending)));
    } else {
      long posted = work(to).recorded;
      job.call(to, "MPI_Irecv", posted, posted, out -> out.irecvRequest(posted, id));
      Ending ending = end -> job.rank(to).irecv(end, from, job.world, tag, bytes, id);
      open.get(to).add(new Request(List.of(sent), ending));
    }
  }

  private void collective() throws IOException {
    List<Integer> ranks = new ArrayList<>(IntStream.range(0, clocks.length).boxed().toList());
    Collections.shuffle(ranks, random);
    List<Integer> members = ranks.subList(0, 2 + random.nextInt(clocks.length - 1));
    int comm = job.communicator(members.stream().mapToInt(rank -> rank).toArray());
    for (int times = 1 + random.nextInt(3); times > 0; times--) {
      collective(members, comm, KINDS.get(random.nextInt(KINDS.size())));
    }
  }

  private void collective(List<Integer> members, int comm, Collective kind) throws IOException {
    boolean hasRoot = kind == Collective.BCAST || kind == Collective.REDUCE;
    int root = hasRoot ? random.nextInt(members.size()) : Collective.NO_ROOT;
    boolean blocks = random.nextBoolean();
    long id = ++requests;
    List<Clock> starts = members.stream().map(this::work).toList();
    for (int place = 0; place < members.size(); place++) {
      int rank = members.get(place);
      List<Clock> needs =
          switch (kind) {
            case BCAST -> List.of(starts.get(root));
            case REDUCE -> place == root ? starts : List.of();
            case SCAN -> starts.subList(0, place);
            default -> starts;
          };
      if (blocks) {
        Ending ending = end -> job.rank(rank).collectiveEnd(end, kind, comm, root, 8, 8);
        awaitAtOnce(rank, "MPI_" + kind, List.of(new Request(needs, ending)));
      } else {
        long time = clocks[rank].recorded;
        job.call(rank, "MPI_I" + kind, time, time, out -> out.collectiveRequest(time, id));
        Ending ending = end -> job.rank(rank).collectiveComplete(end, kind, comm, root, 8, 8, id);
        open.get(rank).add(new Request(needs, ending));
      }
    }
  }

  private void waitForSome(int rank) throws IOException {
    Collections.shuffle(open.get(rank), random);
    List<Request> some = open.get(rank).subList(0, random.nextInt(open.get(rank).size() + 1));
    await(rank, "MPI_Waitsome", some);
    some.clear();
  }

  private void await(int rank, String name, List<Request> awaited) throws IOException {
    work(rank);
    awaitAtOnce(rank, name, awaited);
  }

  private void awaitAtOnce(int rank, String name, List<Request> awaited) throws IOException {
    long recorded = clocks[rank].recorded;
    long across = clocks[rank].across;
    for (Clock other : awaited.stream().flatMap(request -> request.needs.stream()).toList()) {
      boolean apart = placement.siteOf(other.rank) != placement.siteOf(rank);
      recorded = Math.max(recorded, other.recorded);
      across = Math.max(across, other.across + (apart ? LATENCY : 0));
    }
    long end = recorded;
    job.call(
        rank,
        name,
        clocks[rank].recorded,
        end,
        out -> {
          for (Request request : awaited) {
            request.ending.write(end);
          }
        });
    clocks[rank] = new Clock(rank, recorded, across);
  }
}

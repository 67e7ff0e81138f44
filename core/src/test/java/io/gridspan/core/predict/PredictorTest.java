package io.gridspan.core.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.replay.LinkLoad;
import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.otf2.Collective;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small traces whose time on a link of 20 ms and a microsecond per byte is plain arithmetic. */
@SuppressWarnings("NullAway.Init") // JUnit fills the folder in.
class PredictorTest {
  @TempDir Path folder;

  private static void assertMicroseconds(double seconds, double expected) {
    assertThat(seconds * 1e6).isCloseTo(expected, within(0.01));
  }

  private Recording pingPong(String sites, long transit) throws IOException {
    Recording job = new Recording(folder, "gridspan", sites);
    job.send(0, 10_000, 1, 1000);
    job.receive(1, 0, 10_000 + transit, 0, 1000);
    job.send(1, 20_000 + transit, 0, 3000);
    job.receive(0, 10_000, 20_000 + 2 * transit, 1, 3000);
    job.finalizeAt(20_000 + 2 * transit, 20_000 + transit);
    return job;
  }

  @Test
  void addsTheLinkToEachMessageThatARankWaitsFor() throws IOException {
    Prediction prediction = pingPong("xx", 5).predict("a:1", "b:1");

    assertMicroseconds(prediction.recordedSeconds(), 20_010);
    assertMicroseconds(prediction.oneSiteSeconds(), 20_010);
    assertMicroseconds(prediction.expected().seconds(), 20_000 + 21_000 + 23_000);
    assertMicroseconds(prediction.largestSiteSeconds(), 20_000);
    assertThat(prediction.expected().efficiency()).isCloseTo(10 / 64.0, within(1e-9));
    assertThat(prediction.expected().wideAreaShare()).isCloseTo(1 - 20.01 / 64, within(1e-9));
    assertThat(prediction.expected().links()).map(LinkLoad::bytes).containsExactly(1000L, 3000L);
    assertThat(prediction.suggestsAnother()).isFalse();
    assertThat(prediction.notes()).singleElement().asString().contains("compression");
  }

  @Test
  void takesOutTheLinkOfARecordingAcrossSites() throws IOException {
    Prediction prediction = pingPong("xy", 500_000).predict("a:1", "b:1");

    assertMicroseconds(prediction.oneSiteSeconds(), 20_000);
    assertMicroseconds(prediction.expected().seconds(), 64_000);
  }

  @Test
  void ranksShareEachDirectionOfALink() throws IOException {
    Recording job = new Recording(folder, 4);
    for (int rank = 0; rank < 4; rank++) {
      job.send(rank, 0, rank ^ 2, 1_000_000);
      job.receive(rank, 1, 1, rank ^ 2, 1_000_000);
    }
    Prediction prediction = job.predict("a:2", "b:2");

    assertMicroseconds(prediction.expected().seconds(), 2_020_000);
    assertThat(prediction.suggested().placement()).isIn("a: 0,2\nb: 1,3\n", "a: 1,3\nb: 0,2\n");
    assertMicroseconds(prediction.suggested().seconds(), 1);
    assertThat(prediction.suggested().bytes()).isZero();
  }

  @Test
  void aSmallMessageWaitsForOneChunkOfALargeOne() throws IOException {
    Recording job = new Recording(folder, 4);
    job.send(0, 0, 2, 5_000_000);
    job.receive(2, 1, 1, 0, 5_000_000);
    job.send(1, 10, 3, 8);
    job.receive(3, 0, 10, 1, 8);
    job.finalizeAt(0, 10, 1, 9_000_010);

    assertMicroseconds(
        job.predict("a:2", "b:2").expected().seconds(), (256 << 10) + 8 + 20_000 + 9_000_000);
  }

  @ParameterizedTest
  @CsvSource({"MPI_Send, 500000", "MPI_Bsend, 500000", "MPI_Ssend, 620000"})
  void onlyASynchronousSendWaitsForARemoteReceiver(String send, long expected) throws IOException {
    Recording job = new Recording(folder, 2);
    long end = send.equals("MPI_Bsend") ? 0 : 100_000;
    job.call(0, send, 0, end, out -> out.send(0, 1, job.world, 0, 50_000));
    job.receive(1, 100_000, 100_000, 0, 50_000);
    job.finalizeAt(end + 500_000, 100_000);
    Prediction prediction = job.predict("a:1", "b:1");

    assertMicroseconds(prediction.oneSiteSeconds(), end + 500_000);
    assertMicroseconds(prediction.expected().seconds(), expected);
  }

  @Test
  void aMessageBeyondAllCreditWaitsForItsReceive() throws IOException {
    Recording job = new Recording(folder, 2);
    job.send(0, 0, 1, 1L << 30);
    job.receive(1, 100_000, 100_000, 0, 1L << 30);
    job.finalizeAt(500_000, 100_000);
    Placement apart = Placement.inOrder(Sites.parse("a:1", "b:1"));
    Prediction prediction = job.predict(apart, new Fit(0.020, 0, 0, 0, 0), 100);

    assertMicroseconds(prediction.expected().seconds(), 620_000);
    assertThat(prediction.expected().bytes()).isEqualTo(1L << 30);
  }

  @ParameterizedTest
  @CsvSource({
    "MPI_Probe, 1, 0",
    "MPI_Iprobe, 100000, 0",
    "MPI_Iprobe, 1, 9000",
    "MPI_Wtime, 1, 10000"
  })
  void pollingIsWaitingAndNotWork(String poll, long calls, long work) throws IOException {
    Recording job = new Recording(folder, 2);
    job.send(0, 10_000, 1, 0);
    job.rank(1).enter(0, job.region(poll), job.archive.countAttribute("calls", ""), calls);
    job.rank(1).leave(poll.equals("MPI_Probe") ? 10_000 : 1000, job.region(poll));
    job.receive(1, 10_000, 10_000, 0, 0);

    assertMicroseconds(job.predict("a:1", "b:1").workSeconds(), 10_000 + work);
  }

  @Test
  void receivesMatchInTheOrderOfTheirPosting() throws IOException {
    Recording job = new Recording(folder, 2);
    job.send(0, 0, 1, 0);
    job.send(0, 5000, 1, 0);
    job.call(1, "MPI_Irecv", 0, 0, out -> out.irecvRequest(0, 1));
    job.call(1, "MPI_Irecv", 0, 0, out -> out.irecvRequest(0, 2));
    job.call(1, "MPI_Wait", 0, 5000, out -> out.irecv(5000, 0, job.world, 0, 0, 2));
    job.call(1, "MPI_Wait", 15_000, 15_000, out -> out.irecv(15_000, 0, job.world, 0, 0, 1));

    assertMicroseconds(job.predict("a:1", "b:1").expected().seconds(), 35_000);
  }

  /** Four ranks with 100 bytes each; rank 0 is the root. The last columns are a to b, and back. */
  @ParameterizedTest
  @CsvSource({
    "gridspan, BCAST, 100, 0, 0, 100, 100, 0",
    "Score-P, BCAST, 400, 100, 0, 100, 100, 0",
    "gridspan, REDUCE, 100, 100, 100, 0, 0, 100",
    "Score-P, REDUCE, 100, 400, 100, 0, 0, 100",
    "gridspan, GATHER, 100, 400, 100, 0, 0, 300",
    "gridspan, SCATTER, 400, 100, 0, 100, 300, 0",
    "gridspan, ALLREDUCE, 100, 100, 100, 100, 100, 100",
    "Score-P, ALLREDUCE, 400, 400, 400, 400, 100, 100",
    "gridspan, ALLGATHER, 100, 400, 100, 400, 100, 300",
    "Score-P, ALLGATHER, 400, 400, 400, 400, 100, 300",
    "gridspan, ALLTOALL, 400, 400, 400, 400, 300, 300",
    "gridspan, REDUCE_SCATTER, 400, 100, 400, 100, 300, 100",
    "Score-P, REDUCE_SCATTER, 400, 400, 400, 400, 300, 100",
    "gridspan, SCAN, 100, 100, 100, 100, 100, 0",
    "Score-P, SCAN, 400, 100, 300, 200, 100, 0"
  })
  void aCollectiveCrossesOnce(
      String creator,
      Collective kind,
      long rootSent,
      long rootReceived,
      long sent,
      long received,
      long there,
      long back)
      throws IOException {
    Recording job = new Recording(folder, creator, "xxxx");
    job.collective(0, 0, kind, 0, rootSent, rootReceived);
    for (int rank = 1; rank < 4; rank++) {
      job.collective(rank, 0, kind, 0, sent, received);
    }
    Prediction.Forecast forecast = job.predict("a:1", "b:3").expected();

    assertThat(forecast.links()).map(LinkLoad::bytes).containsExactly(there, back);
    assertMicroseconds(forecast.seconds(), 20_000 + Math.max(there, back));
  }

  @Test
  void keepsTheRanksOfABusyCommunicatorTogether() throws IOException {
    Recording job = new Recording(folder, 4);
    List<Integer> halves = List.of(job.communicator(0, 2), job.communicator(3, 1));
    for (int rank = 0; rank < 4; rank++) {
      int half = halves.get(rank % 2);
      job.call(
          rank,
          "MPI_Barrier",
          0,
          5,
          out -> out.collectiveEnd(5, Collective.BARRIER, half, -1, 0, 0));
    }
    Prediction prediction = job.predict("a:2", "b:2");

    assertMicroseconds(prediction.expected().seconds(), 20_005);
    assertMicroseconds(prediction.suggested().seconds(), 5);
  }

  @Test
  void countsTheMakingOfACommunicatorButNoCollectiveOfOneRank() throws IOException {
    Recording job = new Recording(folder, 2);
    int self = job.archive.selfCommunicator("self");
    for (int rank = 0; rank < 2; rank++) {
      job.call(rank, "MPI_Comm_split", 0, 5, out -> {});
      job.call(
          rank,
          "MPI_Barrier",
          5,
          5,
          out -> out.collectiveEnd(5, Collective.BARRIER, self, -1, 0, 0));
    }

    assertMicroseconds(job.predict("a:1", "b:1").expected().seconds(), 20_005);
  }

  @Test
  void saysWhatItCannotModel() throws IOException {
    Recording job = pingPong("xx", 0);
    int thread = job.thread(0);
    job.call(thread, "MPI_Put", 1, 2, out -> {});
    job.call(thread, "MPI_File_write_at_all", 2, 3, out -> {});
    job.call(thread, "MPI_Comm_dup", 3, 4, out -> {});
    job.call(thread, "MPI_Send", 4, 5, out -> out.send(4, 1, job.world, 9, 1));
    job.call(thread, "MPI_Recv", 5, 6, out -> out.recv(6, 1, job.world, 9, 1));

    assertThat(String.join("\n", job.predict("a:1", "b:1").notes()))
        .contains("One-sided", "MPI-IO", "receive is not in", "send is not in", "threads")
        .contains("other ranks are unknown");
  }

  @Test
  void endsWhereRanksWaitForEachOther() throws IOException {
    Recording job = new Recording(folder, 2);
    for (int rank = 0; rank < 2; rank++) {
      job.receive(rank, 0, 1, 1 - rank, 0);
      job.send(rank, 2, 1 - rank, 0);
    }

    assertThat(job.predict("a:1", "b:1").notes()).anyMatch(note -> note.contains("were skipped"));
  }

  @Test
  void refusesWhatDoesNotFit() throws IOException {
    Recording job = pingPong("xx", 0);
    Sites two = Sites.parse("a:1", "b:1");
    ProbeResult probe = Recording.probe(two, Recording.SLOW);

    assertThatThrownBy(() -> new Recording(folder, 2).predict("a:1", "b:1"))
        .isInstanceOf(BadTrace.class)
        .hasMessageContaining("run: it has no messages");
    assertThatThrownBy(() -> job.predict("a:2", "b:1"))
        .hasMessageContaining("the trace has 2 ranks, and the sites have 3");
    assertThatThrownBy(() -> job.predict(Placement.inOrder(two), Recording.SLOW, 3))
        .hasMessageContaining("up to 3 sends");
    assertThatThrownBy(() -> new Predictor(probe, Placement.inOrder(Sites.parse("a:1", "c:1"))))
        .hasMessage("the probe has no site c, only a, b");
    assertThatThrownBy(
            () -> new Predictor(ProbeResult.of(probe.sites(), List.of()), Placement.inOrder(two)))
        .hasMessage("the probe has no link between a and b");
  }
}

package io.gridspan.core.trace.otf2;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Otf2WriterTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLibraryReadsEveryRecord(boolean bigEndian, @TempDir Path folder) throws IOException {
    Otf2Writer archive = new Otf2Writer(folder, 1000, "test", bigEndian);
    int world = archive.communicator("world", new int[] {0, 1}, Otf2Writer.NONE);
    int self = archive.selfCommunicator("self");
    int inter = archive.interCommunicator("inter", new int[] {0}, new int[] {1}, world);
    EventWriter a = archive.location(0, "A", archive.process("P0", archive.host("x", "h")));
    EventWriter b = archive.location(1L << 40, "B", archive.process("P1", archive.host("y", "h")));
    archive.ranks(a.location(), b.location());
    archive.property("GRIDSPAN::JOB", "7");
    int region = archive.region("MPI_Wait", Paradigm.MPI, RegionRole.POINT_TO_POINT);
    a.enter(0, region);
    a.send(1, 1, world, 7, 1L << 33);
    a.isend(2, 0, inter, 8, 16, 300);
    a.requestTest(3, 300);
    a.isendComplete(4, 300);
    a.collectiveBegin(5);
    a.collectiveEnd(6, Collective.BCAST, world, 1, 0, 8);
    a.collectiveRequest(7, 2);
    a.collectiveComplete(8, Collective.BARRIER, self, Collective.NO_ROOT, 0, 0, 2);
    a.bufferFlush(9, 11);
    a.leave(3, region);
    b.clockOffset(1000, -900);
    b.recv(1001, 0, world, 7, 1L << 33);
    b.irecvRequest(1002, 5);
    b.irecv(1003, 0, inter, 8, 16, 5);
    b.requestCancelled(1004, 6);

    assertThat(Otf2Print.strictly(archive.finish(), "-A"))
        .contains(
            "CLOCK_PROPERTIES Ticks per Seconds: 1000, Global Offset: 0, Length: 104, Date: UNDEFINED",
            "Property value 7")
        .anyMatch(line -> line.matches("LOCATION 0 .*# Events: 11,.*"))
        .anyMatch(line -> line.matches("SYSTEM_TREE_NODE .*\"node\".*Parent: \"site::y\".*"))
        .anyMatch(line -> line.matches("REGION 0 .*Role: POINT2POINT, Paradigm: MPI.*"))
        .map(line -> line.replaceAll(" <\\d+>|\"", ""))
        .containsSequence(
            "ENTER 0 0 Region: MPI_Wait",
            "MPI_SEND 0 1 Receiver: 1 (B), Communicator: world, Tag: 7, Length: 8589934592",
            "MPI_ISEND 0 2 Receiver: 0 (B), Communicator: inter, Tag: 8, Length: 16, Request: 300",
            "MPI_REQUEST_TEST 0 3 Request: 300",
            "MPI_ISEND_COMPLETE 0 4 Request: 300",
            "MPI_COLLECTIVE_BEGIN 0 5",
            "MPI_COLLECTIVE_END 0 6 Operation: BCAST, Communicator: world, Root: 1 (B), Sent: 0, Received: 8",
            "NON_BLOCKING_COLLECTIVE_REQUEST 0 7 Request: 2",
            "NON_BLOCKING_COLLECTIVE_COMPLETE 0 8 Operation: BARRIER, Communicator: self, Root: NONE, Sent: 0, Received: 0, Request: 2",
            "BUFFER_FLUSH 0 9 Stop Time: 11",
            "LEAVE 0 9 Region: MPI_Wait",
            "MPI_RECV 1099511627776 101 Sender: 0 (A), Communicator: world, Tag: 7, Length: 8589934592",
            "MPI_IRECV_REQUEST 1099511627776 102 Request: 5",
            "MPI_IRECV 1099511627776 103 Sender: 0 (A), Communicator: inter, Tag: 8, Length: 16, Request: 5",
            "MPI_REQUEST_CANCELLED 1099511627776 104 Request: 6");
  }

  @Test
  void anEntryCarriesACount(@TempDir Path folder) throws IOException {
    Otf2Writer archive = Otf2Writer.create(folder, 1000, "test");
    EventWriter a = archive.location(0, "A", archive.process("P0", archive.host("x", "h")));
    int region = archive.region("MPI_Test", Paradigm.MPI, RegionRole.POINT_TO_POINT);
    a.enter(1, region, archive.countAttribute("calls", "How many"), 1L << 33);
    a.leave(2, region);

    assertThat(Otf2Print.strictly(archive.finish(), "-A"))
        .map(line -> line.replaceAll(" <\\d+>|\"", "").strip())
        .containsSequence(
            "ENTER 0 1 Region: MPI_Test",
            "ADDITIONAL ATTRIBUTES: (calls; UINT64; 8589934592)",
            "LEAVE 0 2 Region: MPI_Test");
  }

  @Test
  void theLibraryReadsSeveralChunksAndEmptyLocations(@TempDir Path folder) throws IOException {
    Otf2Writer archive = Otf2Writer.create(folder, 1000, "test");
    int process = archive.process("P", archive.host("", ""));
    archive.location(0, "idle", process);
    EventWriter events = archive.location(1, "busy", process);
    for (int i = 0; i < 5; i++) {
      archive.region(Integer.toString(i).repeat(1 << 20), Paradigm.USER, RegionRole.CODE);
    }
    for (int i = 0; i < 25_000; i++) {
      events.irecvRequest(i / 2, Long.MAX_VALUE - i);
    }

    List<String> lines = Otf2Print.strictly(archive.finish());

    assertThat(Files.size(folder.resolve("traces/1.evt"))).isGreaterThan(Layout.MIN_CHUNK_BYTES);
    assertThat(lines.stream().filter(line -> line.startsWith("MPI_IRECV"))).hasSize(25_000);
    assertThat(lines).endsWith("MPI_IRECV_REQUEST 1 12499 Request: " + (Long.MAX_VALUE - 24_999));
  }

  @Test
  void anArchiveOfNothingIsLegal(@TempDir Path folder) throws IOException {
    Path anchor = Otf2Writer.create(folder, 1, "test").finish();

    assertThat(Otf2Print.strictly(anchor, "-A")).anyMatch(line -> line.contains("# Events: 0"));
  }
}

package io.gridspan.tests;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** MPI_Conn_getfile, its striped form and the release. The program is conn_io.c. */
final class ConnIoTest {
  /** The last round of four has only two words, which are both the first application's. */
  private static final int FIELD_WORDS = 200_002;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  @Tag("long")
  void onlyAnApplicationsStripesAndChangesCrossTheLink() throws IOException {
    write("a/data/field", words(FIELD_WORDS));
    Files.setPosixFilePermissions(
        here.path("a/data/field"), PosixFilePermissions.fromString("rw-rw----"));
    Job job = apart("a:3:openmpi", "b:1:mpich").with("--publish", "field@a=data/field");
    Running second = job.running(program(), "stripes").as("b").in("b").start();
    Result first = job.as("a").in("a").run().passedOn(4);

    assertThat(first.out()).contains("application 0 has 1200016 bytes");
    assertThat(second.finish().succeeded().out()).contains("application 1 has 400000 bytes");
    assertThat(here.path("a/data/field")).hasBinaryContent(fieldAfterBoth());
    assertThat(Files.getPosixFilePermissions(here.path("a/data/field")))
        .isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    String stats = here.read("a/a-stats.json");
    assertThat(stats.replaceAll("\\s", ""))
        .contains("\"read_bytes\":400000,\"written_bytes\":8000,\"written_pieces\":1000");
    assertThat(Link.between("a", "b", stats).payloadBytes()).isBetween(400_000L, 410_000L);
    assertThat(Link.between("b", "a", stats).payloadBytes()).isBetween(8000L, 18_000L);
    assertThat(namesIn("a/data")).containsExactly("field");
    assertThat(namesIn("b")).containsExactly("b-stats.json");
  }

  /** The first application spans both sites, and the publisher is not the job's home. */
  @Test
  void changesOfAllCopiesSurviveAndMistakesChangeNothing() throws IOException {
    Job job = everything(apart("a:2:mpich", "b:2:openmpi"), "b", "b/");
    Files.createDirectories(here.path("a/data"));
    Running publisher = job.as("b").in("b").start();
    Result result = job.as("a").in("a").run().passedOn(4);
    publisher.finish().succeeded();

    checkEverything(result, "b/");
    assertThat(namesIn("a")).containsExactlyInAnyOrder("data", "a-stats.json");
    assertThat(namesIn("a/data")).isEmpty();
    assertThat(here.read("b/b-stats.json").replaceAll("\\s", ""))
        .containsPattern("\"input\",[^}]*\"read_bytes\":[1-9][0-9]*,\"written_bytes\":0,");
  }

  @Test
  void worksInAJobOfOneSite() throws IOException {
    checkEverything(everything(here.job("a:4:openmpi"), "a", "").whole().run().passedOn(4), "");
  }

  @Test
  @Tag("long")
  void sitesThatShareAFolderShareACopy() throws IOException {
    checkEverything(everything(here.job("a:1:openmpi b:3:mpich"), "b", "").pass(), "");
  }

  @Test
  @Tag("long")
  void worksFromFortran() throws IOException {
    ByteBuffer numbers = ByteBuffer.allocate(24).order(LITTLE_ENDIAN);
    numbers.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6});
    write("numbers", numbers.array());
    here.job("a:1:mpich b:1:openmpi")
        .with("--publish", "numbers=numbers")
        .running(Programs.fortranWithModule("global_files"))
        .pass();
    numbers.asIntBuffer().put(new int[] {2, 4, 6, 8, 10, 12});
    assertThat(here.path("numbers")).hasBinaryContent(numbers.array());
  }

  @Test
  void anotherLauncherIsNamedAsTheCause() {
    Result result =
        here.command(Mpi.MPICH.tool("mpiexec"), "-n", 1)
            .add(Programs.builtFor(Mpi.MPICH, program()), "fatal")
            .run();
    assertThat(result.status()).isPositive();
    assertThat(result.err()).contains("MPI_Conn_getfile works only in a program that `gridspan");
  }

  @Test
  @Tag("long")
  void wrongNamesAndAMissingApplicationAreExplained() throws IOException {
    write("input", words(10));
    here.job("a:1:mpich b:1:openmpi")
        .running(program(), "fatal")
        .whole()
        .run()
        .failedSaying("MPI_Conn_getfile failed: no site publishes 'unknown'");
    Job lonely = here.job("a:1:mpich b:1:openmpi").running(program(), "lonely");
    assertThat(lonely.with("--publish", "input=input", "--publish-wait", 1).pass().err())
        .contains("input at site a: application 1 of 2 did not ask for its stripes within 1 s");

    refused("takes NAME=PATH or NAME@SITE=PATH", "--publish", "input");
    refused("there is no site 'c'", "--publish", "input@c=input");
    refused("is published twice", "--publish", "x=input", "--publish-read-only", "x=input");
    refused("which is no plain file", "--publish-read-only", "x=absent");
    refused("which is no plain file", "--publish", "x=.");
    refused("whose folder does not exist", "--publish", "x=absent/file");
  }

  @Test
  @Tag("long")
  void fullDiskAtEitherEndLosesNothing() throws IOException {
    write("large", words(1 << 19));
    write("original", words(1 << 17));
    Files.createDirectory(here.path("small"));
    Path confined =
        here.writeScript(
            "confined",
            """
            exec unshare --mount sh -c 'mount -t tmpfs -o size=3m tmpfs small &&
              cp original small/tight && exec "$@"' sh "$@"
            """);
    assumeTrue(here.command(confined, "true").run().status() == 0, "a small disk needs root");
    Job job =
        here.job("a:1:openmpi b:1:mpich")
            .with("--publish", "large@b=large", "--publish", "tight@b=small/tight")
            .running(program(), "full");
    assertThat(job.passed(job.whole().behind(confined).run()).err())
        .contains("small/local: No space left on device")
        .contains("tight at site b: No space left on device; the copy local is kept");
  }

  @Test
  @Tag("long")
  void fileLargerThanTheHeapStreams() throws IOException {
    try (RandomAccessFile huge = new RandomAccessFile(here.path("huge").toFile(), "rw")) {
      huge.setLength(600_000_000);
    }
    Job job = here.job("a:1:mpich b:1:openmpi").with("--publish", "huge=huge");
    job.running(program(), "huge");
    job.passed(job.whole().env("GRIDSPAN_JAVA_OPTIONS", "-Xms128m -Xmx128m").run());
    assertThat(here.command("tail", "-c", 3, "huge").run().out()).isEqualTo("end");
    assertThat(Link.between("b", "a", here.read("stats.json")).payloadBytes())
        .isBetween(300L << 20, 302L << 20);
  }

  /** The publisher comes after the other world has asked, and its ranks end before the release. */
  @Test
  @Tag("long")
  void publisherMayStartLaterAndEndEarlier() throws IOException {
    write("a/field", words(FIELD_WORDS));
    Job job = worlds("first", "second").with("--publish", "field@a=field");
    Running second = job.as("b").in("b").start();
    second.await("asking");
    Running first = job.as("a").in("a").start();
    first.await("conn_io: ok on 3 ranks");
    first.await("site a has ended, and is waiting for site b");
    here.write("b/go", "");

    second.finish().passedOn(1);
    first.finish().passedOn(3);
    assertThat(here.path("a/field")).hasBinaryContent(fieldAfterBoth());
  }

  @Test
  @Tag("long")
  void lostPublisherIsAnErrorThatKeepsTheCopy() throws IOException {
    write("a/field", words(1000));
    Job job = worlds("idle", "bereaved").with("--publish", "field@a=field");
    Running publisher = job.as("a").in("a").start();
    Running borrower = job.as("b").in("b").start();
    borrower.await("holding");
    publisher.handle().destroyForcibly();
    publisher.finish();
    here.write("b/go", "");

    assertThat(borrower.finish().passedOn(1).err())
        .contains(
            "site a is gone; the copy changed is kept",
            "changed was not released",
            "rank 0: MPI_Conn_releasefile");
    assertThat(here.path("b/changed")).hasBinaryContent(put(words(1000), 0, "mine"));
    assertThat(here.path("a/field")).hasBinaryContent(words(1000));
  }

  @Test
  @Tag("long")
  void nobodyWaitsForEverForASiteThatNeverComes() throws IOException {
    Job job = worlds("nothing", "fatal").with("--publish", "x@a=x", "--publish-wait", 1);
    job.as("a").in("a").run().passedOn(3);
    job.as("b").in("b").run().failedSaying("'unknown'", "Site a did not come in 1 s");
  }

  @Test
  @Tag("long")
  void twoPublishersOfOneNameAreRefusedAndDoNotWaitForEachOther() throws IOException {
    Job job = worlds("nothing", "ambiguous").with("--publish", "both=file");
    Running first = job.with("--publish", "only@a=other").as("a").in("a").start();
    assertThat(job.as("b").in("b").run().passedOn(1).err()).contains("a and b all publish 'both'");
    assertThat(first.finish().passedOn(3).err()).contains("a and b both publish 'both'");
  }

  @Test
  @Tag("long")
  void publisherOutlastsItsBadStatusAndABrokenLink() throws IOException {
    write("a/field", words(1000));
    Job job = worlds("failing", "outage").with("--publish", "field@a=field", "--silence", 3);
    Running publisher = job.as("a").in("a").start();
    Running borrower = job.as("b").in("b").start();
    borrower.await("holding");
    publisher.await("site a has ended, and is waiting for site b");
    here.command("kill", "-STOP", publisher.handle().pid()).run().succeeded();
    here.write("b/go", "");
    borrower.await("site a is gone; the copy local is kept");
    here.command("kill", "-CONT", publisher.handle().pid()).run().succeeded();

    borrower.finish().passedOn(1);
    publisher.finish().exitedWith(3);
    assertThat(here.path("a/field")).hasBinaryContent(put(words(1000), 0, "mine"));
  }

  @Test
  @Tag("long")
  void worldDeletesItsOwnFileAndNotTheHomes() throws IOException {
    here.write("a/result", "of a");
    here.write("b/result", "of b");
    Job job = worlds("nothing", "tidy").with("--publish", "field@a=field");
    Running home = job.as("a").in("a").start();
    assertThat(job.as("b").in("b").run().passedOn(1).err()).containsPattern("rank 0: .* not rel");
    home.finish().passedOn(3);
    assertThat(here.path("a/result")).hasContent("of a");
    assertThat(here.path("b/result")).doesNotExist();
  }

  @Test
  @Tag("long")
  void stripesAreNotAwaitedFromAWorldThatHasEnded() throws IOException {
    write("input", words(10));
    Job job = worlds("nothing", "lonely").with("--publish", "input@a=input");
    assertThat(job.whole().run().passedOn(1).err()).contains("application 1 of 2 cannot ask");
  }

  @Test
  @Tag("long")
  void interruptedGetLeavesNothingUnderTheLocalName() throws IOException {
    write("field", words(1 << 19));
    Job job = here.job("a:1:mpich").with("--publish", "field=field");
    assertThat(job.running(program(), "interrupted").whole().run().status()).isPositive();
    assertThat(namesIn(".")).doesNotContain("local").anyMatch(name -> name.startsWith(".local."));
  }

  private Job worlds(String first, String second) throws IOException {
    return apart("a:3:openmpi", "b:1:mpich")
        .with("--separate-worlds")
        .with("--command", "a=" + program() + " " + first)
        .with("--command", "b=" + program() + " " + second);
  }

  private void refused(String message, Object... options) {
    here.job("a:1 b:1").with(options).running("true").whole().run().failedSaying(message);
  }

  private Job everything(Job job, String publisher, String folder) throws IOException {
    write(folder + "data/field", words(FIELD_WORDS));
    for (String name : new String[] {"shared", "contested", "input", "linked"}) {
      write(folder + "data/" + name, words(100));
    }
    Files.createSymbolicLink(here.path(folder + "data/cut"), Path.of("linked"));
    here.write(folder + "taken", "mine");
    for (String name : new String[] {"field", "shared", "contested", "new", "cut", "never"}) {
      job.with("--publish", name + "@" + publisher + "=data/" + name);
    }
    return job.with("--publish-read-only", "input@" + publisher + "=data/input")
        .running(program(), "stripes", "whole", "one", "mistakes");
  }

  private void checkEverything(Result result, String folder) {
    byte[] shared = Arrays.copyOf(words(100), 905);
    put(put(put(shared, 10, "ABCD"), 30, "ABCD"), 900, "grown");
    byte[] contested = put(put(put(words(100), 100, "A"), 103, "D"), 200, "D");
    assertThat(here.path(folder + "data/field")).hasBinaryContent(fieldAfterBoth());
    assertThat(here.path(folder + "data/shared")).hasBinaryContent(shared);
    assertThat(here.path(folder + "data/contested")).hasBinaryContent(contested);
    assertThat(here.path(folder + "data/new")).hasContent("abcd");
    assertThat(here.path(folder + "data/linked")).hasBinaryContent(words(2));
    assertThat(here.path(folder + "data/cut")).isSymbolicLink();
    assertThat(here.path(folder + "data/input")).hasBinaryContent(words(100));
    assertThat(here.path(folder + "taken")).hasContent("mine");
    assertThat(namesIn(folder + "data"))
        .containsExactlyInAnyOrder("field", "shared", "contested", "new", "cut", "linked", "input");
    assertThat(result.err())
        .contains(
            "byte 200 was also changed in another copy",
            "no site publishes 'unknown'",
            "taken exists, and is not replaced",
            "the local name is the very file that is published as never",
            "disagree on num_apps",
            "disagree on the element",
            "two applications give my_app 0");
  }

  private Job apart(String first, String second) throws IOException {
    Files.createDirectories(here.path("a"));
    Files.createDirectories(here.path("b"));
    return here.job(first + "@127.0.0.1:" + Workspace.freePort() + " " + second);
  }

  private static String program() {
    return Programs.cWithHeader("conn_io");
  }

  private static byte[] words(int count) {
    ByteBuffer all = ByteBuffer.allocate(8 * count).order(LITTLE_ENDIAN);
    for (long index = 0; index < count; index++) {
      all.putLong((index + 1) * 0x9E3779B97F4A7C15L);
    }
    return all.array();
  }

  private static byte[] fieldAfterBoth() {
    byte[] field = words(FIELD_WORDS);
    for (int at = 0; at < field.length; at++) {
      field[at] = (byte) (at / 32 % 50 == 0 ? ~field[at] : field[at]);
    }
    return field;
  }

  private static byte[] put(byte[] file, int offset, String text) {
    System.arraycopy(text.getBytes(US_ASCII), 0, file, offset, text.length());
    return file;
  }

  private void write(String name, byte[] content) throws IOException {
    Files.write(here.write(name, ""), content);
  }

  private String[] namesIn(String folder) {
    return here.path(folder).toFile().list();
  }
}

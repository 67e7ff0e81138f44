package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An administrator's job of C files from the checkout, most often a task farm. */
final class FarmJob extends ElasticJob {
  private static final String PROGRAM = " gateway/src/main/c/program/";

  /** With the farm's private headers, since its rogues speak the protocol themselves. */
  static final String ACCOUNTING =
      String.join(
          PROGRAM,
          "tests/src/test/c/farm_guests.c",
          "farm_protocol.h",
          "gridspan_runtime.h",
          "gridspan_library.h");

  private final Portal portal;

  /** Files and arguments have spaces between them. */
  FarmJob(Portal portal, String sites, String files, String arguments, Object... fieldsAndValues)
      throws IOException {
    super(
        portal.admin(),
        sites,
        upload(portal.admin(), Checkout.ROOT, files.split(" ", -1)),
        Stream.concat(
                Stream.of(fieldsAndValues),
                Stream.of("arguments", List.of(arguments.split(" ", -1))))
            .toArray());
    this.portal = portal;
  }

  /**
   * Ends {@link #ACCOUNTING}, with rank 0 at site a, after its batch, checks that each task got one
   * right result, and returns its counts by name.
   */
  Map<String, Long> settle() throws IOException {
    await("first result");
    try (Stream<Path> parts = Files.list(portal.file("sites/a/parts"))) {
      for (Path part : parts.toList()) {
        Files.deleteIfExists(part.resolve("work/farming-" + id()));
      }
    }
    String log = logOfSuccess();
    Map<String, Long> counts =
        find("(\\w+)=(\\d+)")
            .collect(Collectors.toMap(pair -> pair.group(1), pair -> Long.valueOf(pair.group(2))));
    assertThat(counts)
        .as(log)
        .containsEntry("accepted", counts.get("issued"))
        .containsEntry("missing", 0L)
        .containsEntry("repeated", 0L)
        .containsEntry("bad", 0L);
    return counts;
  }
}

package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's links lead somewhere, and the README lists each page. */
final class ManualTest {
  private static final Path README = Checkout.ROOT.resolve("README.md");
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(README), files.filter(file -> file.toString().endsWith(".md")))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksAndAnchorsResolve(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : links(page)) {
      Path file = target(page, link);
      int hash = link.indexOf('#');
      if (!Files.exists(file) || (hash >= 0 && !anchors(file).contains(link.substring(hash + 1)))) {
        broken.add(link);
      }
    }
    assertThat(broken).as("broken links of %s", page).isEmpty();
  }

  @Test
  void readmeListsEveryPage() throws IOException {
    List<Path> unlisted = new ArrayList<>(pages());
    links(README).forEach(link -> unlisted.remove(target(README, link)));
    assertThat(unlisted).containsExactly(README);
  }

  private static Path target(Path page, String link) {
    return link.startsWith("#") ? page : page.resolveSibling(link.split("#", 2)[0]).normalize();
  }

  private static List<String> links(Path page) throws IOException {
    String withoutCode = prose(page).replaceAll("`[^`\n]*`", "");
    return LINK.matcher(withoutCode).results().map(link -> link.group(1)).toList();
  }

  /** As GitHub makes them. */
  private static List<String> anchors(Path page) throws IOException {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
  }
}

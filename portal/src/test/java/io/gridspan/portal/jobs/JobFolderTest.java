package io.gridspan.portal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.agent.Task;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobFolderTest {
  @Test
  void dropsTheTopFolderOfAProjectButNotOfData() {
    assertThat(paths("", "p/Makefile p/src/x.c", true)).isEqualTo("Makefile src/x.c");
    assertThat(paths("in", "p/x.F90", false)).isEqualTo("in x.F90");
    assertThat(paths("", "p/x.c q/y.c", false)).isEqualTo("p/x.c q/y.c");
    assertThat(paths("", "a/b/x.c a/c/y.c", false)).isEqualTo("b/x.c c/y.c");
    assertThat(paths("", "case/in.lmp", true)).isEqualTo("case/in.lmp");
    assertThat(paths("Makefile", "lib/Makefile", false)).isEqualTo("Makefile lib/Makefile");
  }

  @Test
  void refusesFilesThatWouldOverwriteEachOther() {
    assertThatThrownBy(() -> paths("x.c", "x.c", false)).hasMessageContaining("two of the files");
    assertThatThrownBy(() -> paths("d", "d/x", true)).hasMessageContaining("a file and a folder");
    assertThatThrownBy(() -> paths("d/x", "d", true)).hasMessageContaining("a file and a folder");
  }

  @Test
  void keepsTheFirstSitesResultsOutOfOtherSitesFolders() {
    List<String> sites = List.of("a", "b");
    assertThat(ResultIntake.placeInDownload("x", "a", sites, false)).isEqualTo("x");
    assertThat(ResultIntake.placeInDownload("x", "b", sites, false)).isEqualTo("site-b/x");
    assertThat(ResultIntake.placeInDownload("site-b/x", "a", sites, false))
        .isEqualTo("site-a/site-b/x");
    assertThat(ResultIntake.placeInDownload(JobRecordings.PATH, "a", List.of("a"), true))
        .isEqualTo("site-a/" + JobRecordings.PATH);
    assertThat(ResultIntake.placeInDownload("site-a/x", "a", List.of("a"), true))
        .isEqualTo("site-a/site-a/x");
  }

  private static String paths(String plain, String packed, boolean programNamed) {
    return new JobFolder(
            files(plain), List.of(new JobFolder.Archive("", files(packed))), programNamed)
        .files().stream().map(Task.Input::path).collect(Collectors.joining(" "));
  }

  private static List<Task.Input> files(String paths) {
    return Stream.of(paths.split(" "))
        .filter(path -> !path.isEmpty())
        .map(path -> new Task.Input(path, "", 0, false))
        .toList();
  }
}

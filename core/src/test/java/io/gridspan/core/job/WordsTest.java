package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void splitsAsAShellDoes() {
    assertThat(Words.split(" srun  -J 'my job' \"a\\\"b\\c\" x\\ y '' $HOME"))
        .containsExactly("srun", "-J", "my job", "a\"b\\c", "x y", "", "$HOME");
  }

  @Test
  void refusesAnOpenQuote() {
    assertThatThrownBy(() -> Words.split("srun 'oops")).hasMessageContaining("not closed");
  }

  @Property(seed = "3")
  void splitsWhatItJoined(@ForAll @Size(max = 5) List<String> words) {
    assertThat(Words.split(Words.join(words))).isEqualTo(words);
  }
}

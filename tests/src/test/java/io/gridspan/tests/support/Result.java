package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended, and what it printed. */
public record Result(String command, int status, String out, String err) {
  private static final int SHOWN_CHARS = 4000;

  public String both() {
    return out + err;
  }

  public Result succeeded() {
    return exitedWith(0);
  }

  public Result exitedWith(int expected) {
    assertThat(status).as("status of %s", this).isEqualTo(expected);
    return this;
  }

  /** Checks the line with which a test program ends. */
  public Result passedOn(int ranks) {
    succeeded();
    assertThat(out).as("%s", this).contains(": ok on " + ranks + " ranks\n");
    return this;
  }

  /** Checks for a failure with one message, which holds all the fragments, and no stack trace. */
  public Result failedSaying(String... fragments) {
    assertThat(status).as("status of %s", this).isPositive();
    List<String> messages =
        err.lines()
            .filter(line -> line.startsWith("gridspan: ") && !line.contains(" is waiting for "))
            .toList();
    assertThat(messages).as("messages of %s", this).hasSize(1);
    assertThat(messages.get(0)).as("message of %s", this).contains(fragments);
    assertThat(err).as("%s", this).doesNotContain("\tat io.");
    assertThat(out).as("%s", this).doesNotContain(": ok on ", "gridspan: ");
    return this;
  }

  @Override
  public String toString() {
    return "%s%n--- output%n%s--- errors%n%s".formatted(command, shorten(out), shorten(err));
  }

  private static String shorten(String text) {
    return text.length() <= 2 * SHOWN_CHARS
        ? text
        : text.substring(0, SHOWN_CHARS) + "\n...\n" + text.substring(text.length() - SHOWN_CHARS);
  }
}

package io.gridspan.portal.people;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
  private final AtomicLong clock = new AtomicLong();
  private final LoginThrottle throttle = new LoginThrottle(clock::get);

  @Test
  void locksANameAtOneAddressForAWhile() {
    IntStream.range(0, 5).forEach(guess -> throttle.attempt("ada", "here"));
    assertThatThrownBy(() -> throttle.attempt(" ADA", "here")).hasMessageContaining("too many");
    throttle.attempt("ada", "elsewhere");
    clock.addAndGet(LoginThrottle.WINDOW.toNanos());
    throttle.attempt("ada", "here");
  }

  @Test
  void countsGuessesAcrossNamesAndAcrossAddressesButNotLogins() {
    for (int n = 0; n < 100; n++) {
      throttle.attempt("own", "here");
      throttle.succeeded("own", "here");
      throttle.attempt("name" + n, "here");
      throttle.attempt("ada", "address" + n);
    }
    assertThatThrownBy(() -> throttle.attempt("new", "here")).hasMessageContaining("too many");
    assertThatThrownBy(() -> throttle.attempt("ada", "new")).hasMessageContaining("too many");
  }
}

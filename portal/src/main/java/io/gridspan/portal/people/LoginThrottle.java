package io.gridspan.portal.people;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.springframework.http.HttpStatus;

/**
 * Limits wrong passwords. The tightest count is per name and address together, so that a stranger
 * cannot cheaply lock a user out. An attempt counts before it is checked, so parallel ones gain
 * nothing.
 */
final class LoginThrottle {
  static final Duration WINDOW = Duration.ofMinutes(15);
  static final int PER_NAME_AND_ADDRESS = 5;
  static final int PER_ADDRESS = 100;
  static final int PER_NAME = 100;

  private final Cache<Key, AtomicInteger> failures;

  private record Key(String name, String address, int limit) {}

  LoginThrottle(LongSupplier nanoClock) {
    failures =
        Caffeine.newBuilder()
            .ticker(nanoClock::getAsLong)
            .expireAfterWrite(WINDOW)
            .maximumSize(100_000)
            .build();
  }

  synchronized void attempt(String name, String address) {
    List<Key> keys = keys(name, address);
    if (keys.stream().anyMatch(key -> count(key).get() >= key.limit())) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          "too many wrong passwords; try again in " + WINDOW.toMinutes() + " minutes");
    }
    keys.forEach(key -> count(key).incrementAndGet());
  }

  synchronized void succeeded(String name, String address) {
    List<Key> keys = keys(name, address);
    keys.forEach(key -> count(key).decrementAndGet());
    failures.invalidate(keys.get(0));
  }

  private AtomicInteger count(Key key) {
    return failures.get(key, unused -> new AtomicInteger());
  }

  private static List<Key> keys(String name, String address) {
    String account = Secrets.hash(name.strip().toLowerCase(Locale.ROOT));
    return List.of(
        new Key(account, address, PER_NAME_AND_ADDRESS),
        new Key("", address, PER_ADDRESS),
        new Key(account, "", PER_NAME));
  }
}

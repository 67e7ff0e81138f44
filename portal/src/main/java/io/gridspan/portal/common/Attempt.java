package io.gridspan.portal.common;

import io.gridspan.core.Sha256;
import io.gridspan.core.Texts;
import org.jspecify.annotations.Nullable;

/**
 * A request that its sender may repeat.
 *
 * @param key the caller's idempotency key, which may be empty
 * @param hash the digest of what it asks for
 */
public record Attempt(String key, String hash) {
  public static Attempt of(@Nullable String key, Object request) {
    return new Attempt(
        Texts.line(key, "the idempotency key", 200), Sha256.of(StoredJson.write(request)));
  }

  /** Refuses a key that has made something else, such as "job 7", of another request. */
  public void requireRepeats(@Nullable String earlierHash, String made) {
    if (!hash.equals(earlierHash)) {
      throw Refusal.conflict("this idempotency key has made " + made + " of another request");
    }
  }
}

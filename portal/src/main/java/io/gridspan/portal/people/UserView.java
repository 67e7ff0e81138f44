package io.gridspan.portal.people;

import java.time.Instant;

/**
 * An account.
 *
 * @param email empty if it gets no mail
 * @param usedBytes by its uploads, and by the inputs, output and results of its jobs
 */
public record UserView(
    long id,
    String name,
    String email,
    Role role,
    boolean disabled,
    boolean hasPassword,
    long quotaBytes,
    long usedBytes,
    Instant created) {}

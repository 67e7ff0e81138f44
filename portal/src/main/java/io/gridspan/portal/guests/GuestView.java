package io.gridspan.portal.guests;

import java.time.Instant;

/**
 * A portable rank of a job.
 *
 * @param id as in gridspan_members.ids
 * @param name what the guest calls its machine
 * @param connected false while its connection is broken and it may yet resume
 * @param sentBytes from the guest to the job, since the portal has known it
 */
public record GuestView(
    int id,
    String name,
    String address,
    Instant since,
    boolean connected,
    long sentBytes,
    long receivedBytes) {}

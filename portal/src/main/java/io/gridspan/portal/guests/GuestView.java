package io.gridspan.portal.guests;

import java.time.Instant;
import java.util.List;

/**
 * A portable rank of a job, or all those of a machine.
 *
 * @param id as in gridspan_members.ids
 * @param ranks more than one for a machine, whose further ids follow this one
 * @param name what the guest calls its machine
 * @param connected false while its connection is broken and it may yet resume
 * @param sentBytes from the guest to the job, since the portal has known it
 */
public record GuestView(
    int id,
    int ranks,
    String name,
    String address,
    Instant since,
    boolean connected,
    long sentBytes,
    long receivedBytes) {
  public static int countRanks(List<GuestView> guests) {
    return guests.stream().mapToInt(GuestView::ranks).sum();
  }
}

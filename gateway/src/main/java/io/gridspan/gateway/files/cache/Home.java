package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Uplink;

/**
 * A file's home, as a cache sees it.
 *
 * @param file the home's number for the open file
 */
public record Home(Uplink uplink, int file, String path, FileTally.Entry tally) {}

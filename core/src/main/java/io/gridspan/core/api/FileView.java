package io.gridspan.core.api;

/**
 * A file of a job.
 *
 * @param site where it was written; empty for an input
 * @param path its place in a download: the first site's results are at the top, and those of any
 *     other in the folder site-NAME
 */
public record FileView(
    long id, String site, String path, long size, String sha256, boolean executable) {}

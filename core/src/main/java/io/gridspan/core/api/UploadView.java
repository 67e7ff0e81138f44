package io.gridspan.core.api;

/** Stored bytes that await a job. */
public record UploadView(long id, long size, String sha256) {}

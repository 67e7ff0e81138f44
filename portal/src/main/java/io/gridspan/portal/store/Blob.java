package io.gridspan.portal.store;

/** Stored bytes, named by their digest. */
public record Blob(String sha256, long size) {}

package io.gridspan.portal.sites;

/** The agent behind a request. */
public record SiteAgent(long siteId) {}

/** The bodies of the portal's /api/v1 that the gridspan command sends and reads. */
package io.gridspan.core.api;

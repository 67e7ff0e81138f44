/**
 * The ports and names with which programs find and connect to each other, and the news of a site
 * that has gone. Each gateway keeps its own site's, and asks the others for theirs.
 */
package io.gridspan.gateway.connect;

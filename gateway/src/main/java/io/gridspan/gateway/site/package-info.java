/**
 * One site's gateway: it routes between ranks and links, and agrees with the other sites on when
 * the job starts and how it ends.
 */
package io.gridspan.gateway.site;

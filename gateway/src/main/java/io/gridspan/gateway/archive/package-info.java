/**
 * Keeps a job's records in one file while it runs, and makes an OTF2 archive of them afterwards.
 */
package io.gridspan.gateway.archive;

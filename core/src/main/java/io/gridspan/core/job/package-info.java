/** Descriptions of a job: its sites, its key, its traffic and how it ended. */
package io.gridspan.core.job;

/** What a user's commands do at the portal: send a job, follow its log, and fetch its results. */
package io.gridspan.agents.client;

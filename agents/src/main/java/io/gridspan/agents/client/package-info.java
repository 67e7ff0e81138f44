/** What a user's commands do at the portal: send a job, follow its log, and fetch its results. */
@NullMarked
package io.gridspan.agents.client;

import org.jspecify.annotations.NullMarked;

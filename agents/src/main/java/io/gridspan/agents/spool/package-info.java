/**
 * A part's folder on the site's disk. The agent and the supervisor share nothing else, so either
 * can be away.
 */
@NullMarked
package io.gridspan.agents.spool;

import org.jspecify.annotations.NullMarked;

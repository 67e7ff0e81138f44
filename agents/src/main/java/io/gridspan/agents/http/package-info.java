/** Requests to the portal, for the agent and for the commands that a user types. */
@NullMarked
package io.gridspan.agents.http;

import org.jspecify.annotations.NullMarked;

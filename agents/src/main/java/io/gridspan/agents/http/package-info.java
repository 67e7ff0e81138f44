/** Requests to the portal, for the agent and for the commands that a user types. */
package io.gridspan.agents.http;

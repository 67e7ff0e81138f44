/** What a site's agent and the portal say to each other. See docs/agent-protocol.md. */
package io.gridspan.core.agent;

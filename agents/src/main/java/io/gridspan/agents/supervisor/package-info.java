/**
 * The detached process that builds and runs one part. It holds the gateway, and needs neither the
 * agent nor the portal once the part has started.
 */
@NullMarked
package io.gridspan.agents.supervisor;

import org.jspecify.annotations.NullMarked;

/** The machine that a site runs on: its commands, its environment and its processes. */
@NullMarked
package io.gridspan.agents.host;

import org.jspecify.annotations.NullMarked;

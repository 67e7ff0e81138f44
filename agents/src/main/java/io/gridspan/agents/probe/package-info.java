/** Checks a grid hop by hop and measures it, for {@code gridspan probe} and for the portal. */
package io.gridspan.agents.probe;

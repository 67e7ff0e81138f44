/**
 * How long a recorded job would take across sites, and where its ranks should go. {@code script}
 * turns the trace into steps, and {@code replay} takes them over a model of the links.
 */
package io.gridspan.core.predict;

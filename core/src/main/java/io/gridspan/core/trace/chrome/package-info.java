/**
 * Chrome's trace event format, which is JSON. One parse makes a sorted index of the events and
 * their places in the file; a cut then copies bytes, and rewrites only the events that cross its
 * edges.
 */
package io.gridspan.core.trace.chrome;

/** Sorts records of a fixed number of longs: in memory while they are few, and then on disk. */
package io.gridspan.core.trace.spill;

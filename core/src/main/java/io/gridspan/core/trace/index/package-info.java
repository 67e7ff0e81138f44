/** What is computed from a trace: its summary, and an index on disk that serves the views. */
package io.gridspan.core.trace.index;

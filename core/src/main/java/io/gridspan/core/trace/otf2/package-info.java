/**
 * OTF2 archives: an anchor file, global definitions, and for each location a file of events and one
 * of definitions. {@code Otf2Trace} reads and cuts them, and {@code Otf2Writer} writes them.
 */
package io.gridspan.core.trace.otf2;

/**
 * Turns a trace into each rank's steps, with messages and collectives matched. They are sorted on
 * disk, so the heap does not grow with the trace.
 */
package io.gridspan.core.predict.script;

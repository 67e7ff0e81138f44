/**
 * The Pajé format, as pajeng reads it. One replay of the file makes a sorted index of each
 * container's events with their line numbers; a cut picks lines by that index, and copies them.
 */
package io.gridspan.core.trace.paje;

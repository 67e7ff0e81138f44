/**
 * What a probe of a grid finds, and the arithmetic that turns its timings into that. Times are in
 * seconds and sizes in bytes. The records are also the JSON format, which the agents read and write
 * with {@code ProbeFile}.
 */
package io.gridspan.core.probe;

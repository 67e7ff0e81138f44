package io.gridspan.core.predict.script;

/**
 * A point in a rank's recording.
 *
 * @param order tells apart those of one time
 */
record Moment(long time, long order) {}

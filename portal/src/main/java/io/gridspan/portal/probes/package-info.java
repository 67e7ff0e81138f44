/** Probes of the grid. Each is an ordinary job, whose log holds the readings. */
package io.gridspan.portal.probes;

/** Gathers the records of all ranks at the home site while a job runs, and sounds their clocks. */
package io.gridspan.gateway.record;

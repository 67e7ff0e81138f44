/**
 * Runs a job: finds each site's MPI, starts its launcher beside its gateway, passes the output on,
 * and leaves no process behind.
 */
package io.gridspan.gateway.launch;

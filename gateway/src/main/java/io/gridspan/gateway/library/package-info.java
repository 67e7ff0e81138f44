/**
 * Builds libgridspan and the keeper for one MPI: generates the entry points from the function table
 * and that MPI's own header, compiles the C sources in this jar, and caches the result.
 */
package io.gridspan.gateway.library;

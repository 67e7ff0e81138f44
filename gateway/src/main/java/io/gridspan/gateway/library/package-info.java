/**
 * Builds libgridspan and the keeper for one MPI: generates the entry points from the function table
 * and that MPI's own header, compiles the C sources in this jar, and caches the result. Does the
 * same, over solo and for WebAssembly, for the runtime of portable ranks.
 */
package io.gridspan.gateway.library;

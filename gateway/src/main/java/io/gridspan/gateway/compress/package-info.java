/** Compression of a link's chunks, and the cost model that says when it pays. */
package io.gridspan.gateway.compress;

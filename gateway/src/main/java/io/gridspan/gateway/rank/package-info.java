/** The side of a gateway that faces its own ranks and their keepers. */
package io.gridspan.gateway.rank;

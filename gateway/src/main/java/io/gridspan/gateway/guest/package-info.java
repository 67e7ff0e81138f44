/**
 * The side of a gateway that faces portable ranks, which it does not trust. See
 * docs/guest-protocol.md.
 */
package io.gridspan.gateway.guest;

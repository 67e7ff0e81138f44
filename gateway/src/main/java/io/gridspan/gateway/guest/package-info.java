/**
 * The side of a gateway that faces portable ranks, which it does not trust, and the end of their
 * stream at a machine that joins. See docs/guest-protocol.md.
 */
package io.gridspan.gateway.guest;

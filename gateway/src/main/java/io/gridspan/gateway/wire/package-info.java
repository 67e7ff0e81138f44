/** The frames of docs/rank-protocol.md: their layout, and cutting a byte stream into them. */
package io.gridspan.gateway.wire;

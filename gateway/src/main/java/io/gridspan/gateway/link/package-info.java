/** Links between gateways, as docs/link-protocol.md describes them. */
package io.gridspan.gateway.link;

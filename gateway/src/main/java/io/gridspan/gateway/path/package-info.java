/** What a link knows of the network under it, and the sizes that follow from that. */
package io.gridspan.gateway.path;

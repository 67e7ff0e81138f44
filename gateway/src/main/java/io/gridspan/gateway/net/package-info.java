/** Sockets: the choice of transport, listening, and keeping strangers out. */
package io.gridspan.gateway.net;

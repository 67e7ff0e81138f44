/** Two ordered lanes of bytes over any number of streams, any of which may break at any time. */
package io.gridspan.gateway.packet;

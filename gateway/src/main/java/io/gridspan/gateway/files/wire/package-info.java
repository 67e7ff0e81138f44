/** The messages of docs/file-protocol.md, and the sets of bytes that they speak of. */
package io.gridspan.gateway.files.wire;

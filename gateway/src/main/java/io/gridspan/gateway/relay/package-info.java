/**
 * The relay, at which two sites without addresses meet, and the call that a site makes to it. It
 * pairs their connections and then forwards bytes that it cannot read.
 */
@NullMarked
package io.gridspan.gateway.relay;

import org.jspecify.annotations.NullMarked;

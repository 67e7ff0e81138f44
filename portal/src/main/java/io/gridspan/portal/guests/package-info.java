/**
 * Guests of elastic jobs: invitations, the build as WebAssembly, and the switchboard between guests
 * and supervisors. See docs/guest-protocol.md.
 */
@NullMarked
package io.gridspan.portal.guests;

import org.jspecify.annotations.NullMarked;

/** What a guest's host, the portal and a gateway say to each other. See docs/guest-protocol.md. */
package io.gridspan.core.guest;

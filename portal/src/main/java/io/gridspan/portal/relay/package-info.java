/** The relay that the portal runs for its jobs. */
@NullMarked
package io.gridspan.portal.relay;

import org.jspecify.annotations.NullMarked;

/** What every feature of the portal uses: refusals, secrets, JSON, paging and waiting. */
@NullMarked
package io.gridspan.portal.common;

import org.jspecify.annotations.NullMarked;

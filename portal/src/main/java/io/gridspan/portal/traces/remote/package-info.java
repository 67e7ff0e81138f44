/** Fetches traces that stay on other servers, from the hosts that an administrator allows. */
@NullMarked
package io.gridspan.portal.traces.remote;

import org.jspecify.annotations.NullMarked;

/** The repository's routes in /api/v1, and the archives that it hands out. */
@NullMarked
package io.gridspan.portal.traces.api;

import org.jspecify.annotations.NullMarked;

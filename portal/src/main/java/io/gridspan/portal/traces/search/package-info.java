/**
 * Finds traces. PostgreSQL matches words; drilling down, ranges, counts and order work on a small
 * copy of each trace's row in memory, since counting every list takes a pass over all matches.
 */
@NullMarked
package io.gridspan.portal.traces.search;

import org.jspecify.annotations.NullMarked;

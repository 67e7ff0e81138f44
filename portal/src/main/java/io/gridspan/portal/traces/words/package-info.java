/** The words of traces and of their regions' names, in PostgreSQL's inverted indexes. */
@NullMarked
package io.gridspan.portal.traces.words;

import org.jspecify.annotations.NullMarked;

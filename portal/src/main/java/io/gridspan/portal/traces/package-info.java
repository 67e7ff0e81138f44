/**
 * The repository of traces: their layers, files, experiments and indexing. Whoever changes a trace
 * or an experiment first holds the lock on its owner's row.
 */
@NullMarked
package io.gridspan.portal.traces;

import org.jspecify.annotations.NullMarked;

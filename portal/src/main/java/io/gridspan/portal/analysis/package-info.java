/**
 * What is learnt from a trace in the repository: its views, machine-wide events and the notes on
 * them, segments, exports and predictions. The views' figures come from its index.
 */
@NullMarked
package io.gridspan.portal.analysis;

import org.jspecify.annotations.NullMarked;

/** {@code gridspan worker}: runs a job's WebAssembly module as portable ranks, on Chicory. */
@NullMarked
package io.gridspan.agents.worker;

import org.jspecify.annotations.NullMarked;

/**
 * What a machine lacks for each role, found by trying. Nothing here installs or changes anything.
 */
@NullMarked
package io.gridspan.agents.doctor;

import org.jspecify.annotations.NullMarked;

/** Makes a job's program from its files, with the site's own MPI. */
@NullMarked
package io.gridspan.agents.build;

import org.jspecify.annotations.NullMarked;

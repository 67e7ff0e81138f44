/** What a job's build and ranks can see of the site: all of it, or what bubblewrap shows them. */
@NullMarked
package io.gridspan.agents.sandbox;

import org.jspecify.annotations.NullMarked;

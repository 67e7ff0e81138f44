/** Jobs: submission, the queue, the start barrier, output and results, for users and agents. */
@NullMarked
package io.gridspan.portal.jobs;

import org.jspecify.annotations.NullMarked;

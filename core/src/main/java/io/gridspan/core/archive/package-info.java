/** Reads zip and tar archives and compressed files, in bounded memory and by their content. */
package io.gridspan.core.archive;

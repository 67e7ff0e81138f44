/** Unpacks zip and tar files that nobody has vouched for. */
@NullMarked
package io.gridspan.portal.store.archive;

import org.jspecify.annotations.NullMarked;

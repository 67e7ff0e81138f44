/** Users' files: the content-addressed store, uploads under a quota, and archives. */
@NullMarked
package io.gridspan.portal.store;

import org.jspecify.annotations.NullMarked;

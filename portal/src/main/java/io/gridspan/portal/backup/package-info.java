/**
 * A portal's whole state in one zip file, and back. It needs no pg_dump, and knows no table by
 * name: the catalogue lists them.
 */
@NullMarked
package io.gridspan.portal.backup;

import org.jspecify.annotations.NullMarked;

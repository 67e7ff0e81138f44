/** The web portal. Each feature has a package; this one starts them. */
@NullMarked
package io.gridspan.portal;

import org.jspecify.annotations.NullMarked;

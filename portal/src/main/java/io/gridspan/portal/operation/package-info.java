/** What an operator meets: the local sites, the sites' kit, first access and metrics. */
@NullMarked
package io.gridspan.portal.operation;

import org.jspecify.annotations.NullMarked;

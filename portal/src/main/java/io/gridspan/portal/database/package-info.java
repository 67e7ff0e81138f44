/** The PostgreSQL server that the portal runs for itself, and its claim on any server. */
@NullMarked
package io.gridspan.portal.database;

import org.jspecify.annotations.NullMarked;

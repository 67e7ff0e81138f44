/** Accounts, their roles, passwords and tokens. */
@NullMarked
package io.gridspan.portal.people;

import org.jspecify.annotations.NullMarked;

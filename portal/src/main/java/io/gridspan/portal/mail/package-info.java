/** E-mail, which waits in the database until the server has taken it. */
@NullMarked
package io.gridspan.portal.mail;

import org.jspecify.annotations.NullMarked;

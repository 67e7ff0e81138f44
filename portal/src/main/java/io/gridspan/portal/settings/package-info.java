/** What an operator sets, from portal.conf and the environment. */
@NullMarked
package io.gridspan.portal.settings;

import org.jspecify.annotations.NullMarked;

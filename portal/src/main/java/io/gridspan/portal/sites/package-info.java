/** Sites: their owners, grants, settings, enrolment and signs of life. */
@NullMarked
package io.gridspan.portal.sites;

import org.jspecify.annotations.NullMarked;

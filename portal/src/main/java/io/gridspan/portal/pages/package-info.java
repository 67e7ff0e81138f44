/**
 * The pages. They call the same services as the API; their markup is in templates/, and their
 * scripts and styles in static/assets/.
 */
@NullMarked
package io.gridspan.portal.pages;

import org.jspecify.annotations.NullMarked;

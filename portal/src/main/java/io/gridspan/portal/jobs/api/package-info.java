/** The routes in /api/v1 for jobs, their machines and what they have written. */
@NullMarked
package io.gridspan.portal.jobs.api;

import org.jspecify.annotations.NullMarked;

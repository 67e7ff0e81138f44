/** How requests come in: who sent them, how their JSON is read, and how refusals are told. */
@NullMarked
package io.gridspan.portal.web;

import org.jspecify.annotations.NullMarked;

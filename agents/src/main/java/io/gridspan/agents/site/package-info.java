/**
 * The site's agent. It takes parts from the portal, hands them to supervisors, and forwards what
 * those leave on the disk. All that it must remember is on the disk too.
 */
@NullMarked
package io.gridspan.agents.site;

import org.jspecify.annotations.NullMarked;

/** Tests that use gridspan as a user does: through its script, with real MPIs. */
package io.gridspan.tests;

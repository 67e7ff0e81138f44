/** Files that a site publishes under global names, of which applications get and release copies. */
package io.gridspan.gateway.files.global;

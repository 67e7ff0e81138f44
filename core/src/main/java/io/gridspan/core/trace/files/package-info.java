/** Traces as users keep them: in any format, compressed, in archives, and among other files. */
package io.gridspan.core.trace.files;

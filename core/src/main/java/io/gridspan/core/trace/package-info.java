/** What a trace is, whatever its format. The packages below read, write and index traces. */
package io.gridspan.core.trace;

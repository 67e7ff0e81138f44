/** What people say about a trace: the fields of its layers, and the files that hold them. */
package io.gridspan.core.trace.metadata;

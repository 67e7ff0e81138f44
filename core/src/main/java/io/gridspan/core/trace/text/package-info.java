/**
 * What the two text formats share: exact decimal times, tables of names, and a walk for exports.
 */
package io.gridspan.core.trace.text;

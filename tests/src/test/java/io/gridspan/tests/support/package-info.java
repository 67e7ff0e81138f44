/** Compiles test programs, starts jobs, and sees to it that they leave no process behind. */
package io.gridspan.tests.support;

/**
 * Slurm, through its commands. It never asks sacct, which many clusters lack or have down, and
 * whose default window loses a job at midnight.
 */
@NullMarked
package io.gridspan.agents.slurm;

import org.jspecify.annotations.NullMarked;

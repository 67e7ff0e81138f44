/** The gridspan command: its options, its messages and its exit statuses. */
package io.gridspan.agents.cli;

package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.core.job.Mpi;
import io.gridspan.gateway.library.Library;
import java.util.List;

/**
 * A part that is built, and has all that its launch needs.
 *
 * @param launcher with all its arguments, the number of ranks among them
 * @param program with its arguments
 */
record Prepared(
    SiteEnvironment site,
    Enclosure enclosure,
    Mpi mpi,
    Library library,
    List<String> launcher,
    List<String> program) {}

package io.gridspan.gateway.launch;

import java.util.List;

/**
 * The commands that a user chose for one site. An empty list stands for the default.
 *
 * @param launcher replaces mpiexec; {@code {ranks}} in it stands for the number of ranks
 * @param launcherArgs further arguments for the launcher
 * @param mpicc the compiler for libgridspan
 * @param command the site's own program and arguments
 */
public record SiteTools(
    List<String> launcher, List<String> launcherArgs, List<String> mpicc, List<String> command) {
  public static final SiteTools DEFAULT = new SiteTools(List.of(), List.of(), List.of(), List.of());
}

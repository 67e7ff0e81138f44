package io.gridspan.agents.build;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.LibraryCache;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds modules for tests, all over one runtime that compiles without a warning. */
public final class Modules {
  private Modules() {}

  /** Returns the bytes of the module, which it leaves beside the job's folder. */
  public static byte[] build(PortableJob job, String flags, Writer messages)
      throws PortableFailure, IOException, InterruptedException {
    Path module = job.folder().resolveSibling("module.wasm");
    new PortableBuild(options(flags, false), site(Map.of()), new PrintWriter(messages))
        .run(job, module);
    return Files.readAllBytes(module);
  }

  static PortableBuild.Options options(String flags, boolean unconfinedOk) {
    return new PortableBuild.Options(
        Path.of("target/portable-cache"), Words.split(flags), List.of(), unconfinedOk);
  }

  static SiteEnvironment site(Map<String, String> changes) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.put(LibraryCache.FLAGS_VARIABLE, "-Wall -Wextra -Werror");
    variables.putAll(changes);
    return new SiteEnvironment(variables, variables, "");
  }
}

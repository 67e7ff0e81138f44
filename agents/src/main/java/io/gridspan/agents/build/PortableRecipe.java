package io.gridspan.agents.build;

import io.gridspan.agents.host.Script;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.PortableRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that turn C files into the module of docs/guest-protocol.md. */
final class PortableRecipe {
  /** In the folder of products. The first must be there before the script runs. */
  static final String JOB_SOURCE = "job.c";

  static final String MODULE = "module.wasm";

  private static final int STACK_BYTES = 8 << 20;
  private static final long MAX_MEMORY_BYTES = 2L << 30;

  /** In KiB and in blocks of 512 bytes: 4 GiB of memory for a tool, and 256 MiB for a file. */
  private static final String LIMITS =
      "ulimit -v 4194304 2>/dev/null; ulimit -f 524288 2>/dev/null; ulimit -c 0";

  /** WebAssembly traps on a call of the wrong type, where a processor may get away with it. */
  private static final String COMPILE =
      "-O2 -Werror=implicit-function-declaration -ferror-limit=50 -fno-color-diagnostics";

  /**
   * Below the stack lies nothing that an overflow could damage. Without -O, clang runs no wasm-opt.
   */
  private static final String LINK =
      "--target=wasm32-wasi -nostartfiles -lwasi-emulated-mman -lwasi-emulated-process-clocks -lwasi-emulated-signal"
          + " -Wl,--export=gridspan_stack,--stack-first,-z,stack-size=%d,--max-memory=%d,--fatal-warnings,--strip-debug"
              .formatted(STACK_BYTES, MAX_MEMORY_BYTES);

  private static final String UNWINDING =
      "--asyncify --pass-arg=asyncify-imports@gridspan.send,gridspan.receive,gridspan.input -O1";

  private final WasmTools tools;
  private final Path runtime;
  private final Path products;

  /** The paths are those that the script will see. */
  PortableRecipe(WasmTools tools, Path runtime, Path products) {
    this.tools = tools;
    this.runtime = runtime;
    this.products = products;
  }

  /**
   * For a script that runs among the sources.
   *
   * @param flags they come last, and so win
   * @param printsLongDouble the C library's code for that is larger and slower, so it is optional
   */
  void addTo(Script script, List<String> sources, List<String> flags, boolean printsLongDouble) {
    script.code("exec 2>&1; " + LIMITS).code("export BINARYEN_CORES=2 LC_ALL=C; failed=");
    String linked = products.resolve("linked.wasm").toString();
    List<String> link = new ArrayList<>(List.of(tools.clang().toString(), "-o", linked));
    for (int i = 0; i < sources.size(); i++) {
      link.add(compile(script, "./" + sources.get(i), i + ".o", flags));
    }
    link.add(compile(script, products.resolve(JOB_SOURCE).toString(), "job.o", List.of()));
    link.add(runtime.resolve(PortableRuntime.OBJECT).toString());
    if (printsLongDouble) {
      link.add("-lc-printscan-long-double");
    }
    link.addAll(Words.split(LINK));
    script.code("[ -z \"$failed\" ] || exit 1").command(link, " || exit");
    List<String> optimize = new ArrayList<>(List.of(tools.optimizer().toString(), linked));
    optimize.addAll(Words.split(UNWINDING));
    optimize.addAll(List.of("-o", products.resolve(MODULE).toString()));
    script.command(optimize, "");
  }

  private String compile(Script script, String source, String object, List<String> flags) {
    List<String> words = new ArrayList<>(List.of(tools.clang().toString()));
    words.addAll(PortableRuntime.TARGET_FLAGS);
    words.addAll(Words.split(COMPILE));
    words.add("-I" + runtime.resolve(PortableRuntime.HEADERS));
    // Debian's clang would go on to /usr/include, whose headers are for this machine's processor.
    words.addAll(List.of("-nostdlibinc", "-idirafter" + tools.headers()));
    words.add("-idirafter" + runtime.resolve(PortableRuntime.ABSENT_HEADERS));
    words.addAll(flags);
    words.addAll(List.of("-c", "-x", "c", source, "-o", products.resolve(object).toString()));
    script.command(words, " || failed=1");
    return products.resolve(object).toString();
  }
}

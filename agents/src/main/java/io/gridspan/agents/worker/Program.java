package io.gridspan.agents.worker;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.runtime.TrapException;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import java.util.function.Function;

/** A module, compiled once to the JVM's bytecode for any number of ranks. */
public final class Program {
  private final WasmModule module;
  private final Function<Instance, Machine> machines;
  private final int maxPages;

  /**
   * Throws an IllegalArgumentException for a module that cannot be compiled.
   *
   * @param memoryBytes the most that one rank may use
   */
  public Program(byte[] wasm, long memoryBytes) {
    maxPages = (int) Math.min(Memory.RUNTIME_MAX_PAGES, memoryBytes / Memory.PAGE_SIZE);
    try {
      module = Parser.parse(wasm);
      machines =
          MachineFactoryCompiler.builder(module)
              .withInterpreterFallback(InterpreterFallback.SILENT)
              .compile();
    } catch (RuntimeException | LinkageError e) {
      throw new IllegalArgumentException(describe(e), e);
    }
  }

  /**
   * Runs it on this thread until it ends or the thread is interrupted.
   *
   * @return why it failed, or the empty string
   */
  String run(Imports imports) {
    try {
      Instance.builder(module)
          .withMachineFactory(machines)
          .withMemoryFactory(this::memory)
          .withImportValues(imports.values())
          .withStart(false)
          .build()
          .export(Instance.START_FUNCTION_NAME)
          .apply();
      return "";
    } catch (Imports.Exit exit) {
      return exit.status == 0 ? "" : "the program exited with status " + exit.status;
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      return "the program crashed: " + describe(e);
    }
  }

  private Memory memory(MemoryLimits wanted) {
    if (wanted.initialPages() > maxPages) {
      throw new TrapException(
          "it needs %d MiB of memory, and a core has %d; offer fewer cores"
              .formatted(wanted.initialPages() / 16, maxPages / 16));
    }
    return new ByteArrayMemory(
        new MemoryLimits(wanted.initialPages(), Math.min(wanted.maximumPages(), maxPages)));
  }

  private static String describe(Throwable failure) {
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }
}

package io.gridspan.agents.worker;

import static com.dylibso.chicory.wasm.types.ValType.F64;
import static com.dylibso.chicory.wasm.types.ValType.I32;

import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.runtime.TrapException;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.ValType;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;

/** The imports of docs/guest-protocol.md, which are all that a module can touch. */
final class Imports {
  private static final int PIECE_BYTES = 64 << 10;
  private static final int MAX_RECEIVE_BYTES = 1 << 20;
  private static final double MAX_OFFSET = 0x1p53;

  private final Pipe pipe;
  private final Inputs inputs;
  private final SecureRandom random = new SecureRandom();
  private final long startNs = System.nanoTime();
  private volatile int tasks;

  /** Unwinds a module that has called exit. */
  static final class Exit extends RuntimeException {
    final int status;

    Exit(int status) {
      super(null, null, false, false);
      this.status = status;
    }
  }

  private interface Body {
    long call(Memory memory, long[] parameters) throws InterruptedException;
  }

  /** A part of the module's memory, checked to lie inside it. */
  private record Span(int address, int bytes) {
    static Span of(Memory memory, long address, long bytes) {
      long start = Integer.toUnsignedLong((int) address);
      long length = Integer.toUnsignedLong((int) bytes);
      if (memory == null || start + length > (long) memory.pages() * Memory.PAGE_SIZE) {
        throw new TrapException(length + " bytes at address " + start + " are outside its memory");
      }
      return new Span((int) start, (int) length);
    }
  }

  Imports(Pipe pipe, Inputs inputs) {
    this.pipe = pipe;
    this.inputs = inputs;
  }

  /** As many as the program has reported done. */
  int tasks() {
    return tasks;
  }

  ImportValues values() {
    return ImportValues.builder()
        .addFunction(
            function("send", List.of(I32, I32), List.of(), this::send),
            function("receive", List.of(I32, I32, I32), List.of(I32), this::receive),
            function("input", List.of(I32, F64, I32, I32), List.of(I32), this::input),
            function("clock", List.of(I32), List.of(F64), (memory, with) -> clock((int) with[0])),
            function("random", List.of(I32, I32), List.of(), this::random),
            function("report", List.of(I32, I32), List.of(), (memory, with) -> report(with)),
            function(
                "exit",
                List.of(I32),
                List.of(),
                (memory, with) -> {
                  throw new Exit((int) with[0]);
                }))
        .build();
  }

  private static HostFunction function(
      String name, List<ValType> parameters, List<ValType> results, Body body) {
    return new HostFunction(
        "gridspan",
        name,
        FunctionType.of(parameters, results),
        (instance, with) -> {
          try {
            long result = body.call(instance.memory(), with);
            return results.isEmpty() ? null : new long[] {result};
          } catch (InterruptedException e) {
            throw new TrapException("it was stopped");
          }
        });
  }

  private long send(Memory memory, long[] with) throws InterruptedException {
    Span source = Span.of(memory, with[0], with[1]);
    for (int done = 0; done < source.bytes(); done += PIECE_BYTES) {
      int count = Math.min(PIECE_BYTES, source.bytes() - done);
      pipe.send(memory.readBytes(source.address() + done, count));
    }
    return 0;
  }

  private long receive(Memory memory, long[] with) throws InterruptedException {
    Span target = Span.of(memory, with[0], with[1]);
    byte[] bytes = pipe.receive(Math.min(target.bytes(), MAX_RECEIVE_BYTES), (int) with[2]);
    memory.write(target.address(), bytes);
    return bytes.length;
  }

  private long input(Memory memory, long[] with) throws InterruptedException {
    int file = (int) with[0];
    double offset = Double.longBitsToDouble(with[1]);
    Span target = Span.of(memory, with[2], with[3]);
    if (file < 0 || offset < 0 || offset >= MAX_OFFSET || offset != Math.rint(offset)) {
      return -1;
    }
    int done = 0;
    while (done < target.bytes()) {
      Optional<ByteBuffer> read = inputs.read(file, (long) offset + done, target.bytes() - done);
      if (read.isEmpty()) {
        return -1;
      }
      byte[] piece = new byte[read.get().remaining()];
      if (piece.length == 0) {
        break;
      }
      read.get().get(piece);
      memory.write(target.address() + done, piece);
      done += piece.length;
    }
    return done;
  }

  private long clock(int which) {
    double ms = which == 0 ? System.currentTimeMillis() : (System.nanoTime() - startNs) / 1e6;
    return Double.doubleToRawLongBits(ms);
  }

  private long random(Memory memory, long[] with) {
    Span target = Span.of(memory, with[0], with[1]);
    for (int done = 0; done < target.bytes(); done += PIECE_BYTES) {
      byte[] piece = new byte[Math.min(PIECE_BYTES, target.bytes() - done)];
      random.nextBytes(piece);
      memory.write(target.address() + done, piece);
    }
    return 0;
  }

  private long report(long[] with) {
    if ((int) with[0] == 3) {
      tasks = (int) with[1];
    }
    return 0;
  }
}

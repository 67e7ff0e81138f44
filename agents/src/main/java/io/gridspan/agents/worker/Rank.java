package io.gridspan.agents.worker;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One member of the job: a thread that runs the program, and its link. */
public final class Rank {
  private static final long STACK_BYTES = 64 << 20;

  private final Program program;
  private final Link link;
  private final Imports imports;

  /** Known when the program ends, which is before the link does. */
  private volatile @Nullable Ending verdict;

  public Rank(Invitation invitation, Program program, String name, Consumer<String> log) {
    this.program = program;
    link = new Link(invitation, name, log);
    imports = new Imports(link, new Inputs(invitation::input));
  }

  public Ending run() throws InterruptedException {
    Thread thread = new Thread(null, this::runProgram, "rank", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      Ending ending = link.hold();
      Ending own = verdict;
      return own == null ? ending : own;
    } finally {
      thread.interrupt();
      link.close();
    }
  }

  public int tasks() {
    return imports.tasks();
  }

  public void leave() {
    link.leave();
  }

  public void detach() {
    link.detach(Ending.DETACHED);
  }

  private void runProgram() {
    String cause = program.run(imports);
    verdict =
        cause.isEmpty()
            ? new Ending(Ending.Kind.DONE, "the program has finished")
            : Ending.failed(cause);
    link.finish(cause);
  }
}

package io.gridspan.core;

/** Threads that never keep the process alive. */
public final class Daemons {
  private Daemons() {}

  /** Not yet started. */
  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = create(name, work);
    thread.start();
    return thread;
  }
}

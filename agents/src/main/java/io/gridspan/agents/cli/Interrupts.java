package io.gridspan.agents.cli;

import java.lang.reflect.Proxy;

/**
 * Catches the signals that ask a job to end. A shutdown hook could not tell which one came, and
 * every site must exit with the same status.
 */
final class Interrupts {
  /** Gets the exit status that the signal calls for, and its name for the user. */
  interface Handler {
    void onSignal(int status, String cause);
  }

  private Interrupts() {}

  static void handle(Handler handler) {
    handle("HUP", () -> handler.onSignal(129, "SIGHUP"));
    handle("INT", () -> handler.onSignal(130, "an interrupt (Ctrl-C, SIGINT)"));
    handle("TERM", () -> handler.onSignal(143, "SIGTERM"));
  }

  /**
   * Java keeps sun.misc.Signal for this use, but javac warns of it in a way that cannot be waived.
   */
  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> listener = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Interrupts.class.getClassLoader(),
              new Class<?>[] {listener},
              (self, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                  return method.invoke(action, arguments);
                }
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, listener)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      // The signal then ends this process at once, and the keepers end the ranks.
    }
  }
}

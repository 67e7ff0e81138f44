package io.gridspan.gateway.rank;

import java.util.List;

/** Linux's names for its signals. */
final class Signals {
  private static final int KILL = 9;
  private static final List<String> NAMES =
      List.of(
          "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
          "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG",
          "XCPU", "XFSZ");

  private Signals() {}

  static String describe(int signal) {
    String name =
        signal >= 1 && signal <= NAMES.size() ? " (SIG" + NAMES.get(signal - 1) + ")" : "";
    return "signal " + signal + name + (signal == KILL ? ", perhaps for lack of memory" : "");
  }
}

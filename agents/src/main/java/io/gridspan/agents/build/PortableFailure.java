package io.gridspan.agents.build;

/** Why a job has no module, in one line for its owner. */
public final class PortableFailure extends Exception {
  private static final long serialVersionUID = 1;

  PortableFailure(String message) {
    super(message);
  }
}

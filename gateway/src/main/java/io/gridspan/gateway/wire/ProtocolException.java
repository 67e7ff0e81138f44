package io.gridspan.gateway.wire;

/** The other end sent something that its protocol does not allow. */
public final class ProtocolException extends RuntimeException {
  public ProtocolException(String message) {
    super(message);
  }
}

package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.List;

/**
 * The settings of a Linux kernel that bound TCP on a long path.
 *
 * @param sendBufferBytes the last value of net.ipv4.tcp_wmem
 * @param receiveBufferBytes the last value of net.ipv4.tcp_rmem
 * @param allowedCongestion the algorithms that any user may choose
 */
public record TcpLimits(
    long sendBufferBytes,
    long receiveBufferBytes,
    boolean windowScaling,
    boolean slowStartAfterIdle,
    String congestion,
    List<String> allowedCongestion) {
  public TcpLimits {
    Figures.check((double) sendBufferBytes, "sendBufferBytes");
    Figures.check((double) receiveBufferBytes, "receiveBufferBytes");
    congestion = Texts.line(congestion, "the congestion control", 255);
    allowedCongestion = Texts.list(allowedCongestion, "allowedCongestion", 100);
  }
}

package io.gridspan.core.probe;

/**
 * The cost of one message of n bytes, one way, on a path that is in use and otherwise idle.
 *
 * <p>It arrives {@code latencySeconds + n * secondsPerByte} after its send began. Of that elapsed
 * time, its sender and its receiver together work for {@code processorSecondsPerMessage + n *
 * processorSecondsPerByte}. The work of the gateways counts as elapsed time only.
 *
 * @param streamBytesPerSecond the rate of many large messages sent without waiting for answers
 */
public record Fit(
    double latencySeconds,
    double secondsPerByte,
    double processorSecondsPerMessage,
    double processorSecondsPerByte,
    double streamBytesPerSecond) {
  public Fit {
    Figures.check(latencySeconds, "latencySeconds");
    Figures.check(secondsPerByte, "secondsPerByte");
    Figures.check(processorSecondsPerMessage, "processorSecondsPerMessage");
    Figures.check(processorSecondsPerByte, "processorSecondsPerByte");
    Figures.check(streamBytesPerSecond, "streamBytesPerSecond");
  }

  public double seconds(long bytes) {
    return latencySeconds + bytes * secondsPerByte;
  }

  public double processorSeconds(long bytes) {
    return processorSecondsPerMessage + bytes * processorSecondsPerByte;
  }
}

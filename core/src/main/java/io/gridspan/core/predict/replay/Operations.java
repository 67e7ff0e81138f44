package io.gridspan.core.predict.replay;

import io.gridspan.core.predict.script.Script;
import io.gridspan.core.predict.script.Step;
import io.gridspan.core.predict.script.Step.Operation;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The messages and collectives that are under way. Each is forgotten after its last step. */
final class Operations {
  private static final int MAX_UNDER_WAY = 400_000;

  private final Script script;
  private final Network network;
  private final Credits credits;
  private final Map<Integer, Message> messages = new HashMap<>();
  private final Map<Integer, Meeting> meetings = new HashMap<>();

  /** Messages, and members of collectives. */
  private int underWay;

  Operations(Script script, Network network) {
    this.script = script;
    this.network = network;
    credits = new Credits(network);
  }

  /** Takes a step that does not wait, now. */
  void start(int rank, Step step) throws IOException {
    switch (step.kind()) {
      case SEND -> message(rank, step.operation().peer(), step.operation()).send(credits);
      case POST -> message(step.operation().peer(), rank, step.operation()).posted.signal();
      default -> meeting(step.operation()).joined(rank).signal();
    }
  }

  /** Takes a step that waits, and returns what for. */
  Gate end(int rank, Step step) throws IOException {
    return switch (step.kind()) {
      case SENT -> message(rank, step.operation().peer(), step.operation()).sent;
      case RECEIVED -> message(step.operation().peer(), rank, step.operation()).arrived;
      default -> meeting(step.operation()).done(rank);
    };
  }

  private Message message(int from, int to, Operation operation) throws IOException {
    Message message = messages.get(operation.number());
    if (message == null) {
      admit(1);
      message = new Message(network, from, to, operation.bytes(), operation.mode());
      messages.put(operation.number(), message);
    }
    if (message.countStep()) {
      messages.remove(operation.number());
      underWay--;
    }
    return message;
  }

  private Meeting meeting(Operation operation) throws IOException {
    Meeting meeting = meetings.get(operation.number());
    if (meeting == null) {
      meeting =
          new Meeting(
              network, operation.spread(), operation.peer(), script.members(operation.number()));
      admit(meeting.size());
      meetings.put(operation.number(), meeting);
    }
    if (meeting.countStep()) {
      meetings.remove(operation.number());
      underWay -= meeting.size();
    }
    return meeting;
  }

  private void admit(int more) throws IOException {
    underWay += more;
    if (underWay > MAX_UNDER_WAY) {
      throw script.refusal(
          String.format(
              Locale.ROOT,
              "a prediction takes up to %,d messages and collective calls under way at once",
              MAX_UNDER_WAY));
    }
  }
}

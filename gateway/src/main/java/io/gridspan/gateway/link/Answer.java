package io.gridspan.gateway.link;

import io.gridspan.gateway.net.Lobby;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** The listening end of one handshake. Only a caller with the job key can affect the job. */
final class Answer implements LinkConnection.Stage {
  private final Mesh mesh;
  private final Absence absence;
  private final Lobby lobby;
  private final LinkConnection connection;
  private boolean secured;

  Answer(Mesh mesh, Lobby lobby, LinkConnection connection) {
    this.mesh = mesh;
    this.absence = mesh.absence();
    this.lobby = lobby;
    this.connection = connection;
    lobby.enter(connection.channel());
  }

  @Override
  public void onSecured() {
    secured = true;
  }

  @Override
  public void onMessage(LinkMessage message) {
    Admission.Decision decision = mesh.judge(message, absence.missing());
    lobby.leave(connection.channel());
    if (decision instanceof Admission.Accept accept) {
      connection.send(mesh.helloTo(accept));
      mesh.establish(accept, connection);
    } else if (decision instanceof Admission.Outdated outdated) {
      connection.part(outdated.reason());
    } else if (absence.isLeaving() || decision instanceof Admission.HangUp) {
      connection.abandon(null);
    } else if (decision instanceof Admission.Conflict conflict) {
      connection.part(conflict.reason());
      absence.ruleOut(conflict.site(), conflict.reason());
    } else if (decision instanceof Admission.TurnAway turnAway) {
      connection.part(turnAway.reason());
      absence.onTurnedAway(Lobby.caller(connection.channel()), turnAway.reason());
    }
  }

  @Override
  public void onEnd(@Nullable Throwable cause) {
    Channel channel = connection.channel();
    if (absence.isLeaving() || cause == null || LinkConnection.isCut(cause)) {
      // Either site may end in the middle of a handshake, and the network may cut one.
      lobby.leave(channel);
    } else if (JobTls.isOtherKey(cause)) {
      lobby.leave(channel);
      absence.onTurnedAway(
          Lobby.caller(channel), "it has a different key; every site needs the same --key file");
    } else if (secured && cause instanceof ProtocolException) {
      lobby.drop(channel, "it sent " + cause.getMessage());
    } else {
      lobby.drop(channel, "it is not a gateway of this job");
    }
  }
}

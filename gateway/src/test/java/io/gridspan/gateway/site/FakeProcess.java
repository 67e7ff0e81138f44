package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.testing.TestFrames;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.HexFormat;

/** Speaks the rank protocol over a real socket, as a rank or as its keeper. */
final class FakeProcess implements AutoCloseable {
  private final SocketChannel socket;

  FakeProcess(SocketAddress gateway) throws IOException {
    socket = SocketChannel.open(gateway);
  }

  FakeProcess hello(String token, int role) throws IOException {
    assertThat(read()[5]).as("a greeting").isEqualTo((byte) 1);
    ByteBuffer body = ByteBuffer.allocate(56).order(ByteOrder.LITTLE_ENDIAN);
    body.put(HexFormat.of().parseHex(token)).putInt(role).putInt(0).putInt(1);
    control(2, body.putInt(1234).putLong(77).array());
    return this;
  }

  void control(int type, byte[] body) throws IOException {
    write(TestFrames.frame(0, type, 0, 0, 0, body));
  }

  void write(byte[] bytes) throws IOException {
    Channels.newOutputStream(socket).write(bytes);
  }

  byte[] read() throws IOException {
    DataInputStream in = new DataInputStream(Channels.newInputStream(socket));
    int length = Integer.reverseBytes(in.readInt());
    byte[] frame = ByteBuffer.allocate(16 + length).putInt(Integer.reverseBytes(length)).array();
    in.readFully(frame, 4, frame.length - 4);
    return frame;
  }

  void awaitClose() {
    try {
      Channels.newInputStream(socket).readAllBytes();
    } catch (IOException reset) {
      // A gateway that closes with bytes unread resets the connection.
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.Frames;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Random;

/** The only rank of a site in this process, which sends frames without a meaning and drops any. */
public final class PretendedRank implements Closeable {
  private static final int TIMEOUT_MS = 10_000;
  private static final int MAX_PLAIN_BYTES = 16 * 1024;

  private final int endpoint;
  private final Socket socket;
  private final DataInputStream in;
  private final byte[] incoming = new byte[Frames.MAX_BODY_BYTES];
  private final ByteBuffer frame =
      ByteBuffer.allocate(Frames.MAX_FRAME_BYTES).order(ByteOrder.LITTLE_ENDIAN);

  /** Says its hello to a gateway on loopback. The next frame is the welcome. */
  public PretendedRank(int endpoint, int port, RankCredentials credentials) throws IOException {
    this.endpoint = endpoint;
    socket = new Socket(Proxy.NO_PROXY);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), TIMEOUT_MS);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(TIMEOUT_MS);
    in = new DataInputStream(socket.getInputStream());
    skipFrame();
    frame.position(Frames.HEADER_BYTES).put(HexFormat.of().parseHex(credentials.tokenInHex()));
    frame.putInt(ControlFrames.RANK_ROLE).putInt(0).putInt(1).putInt(0).putLong(1);
    write(Frames.CONTROL_CHANNEL, ControlFrames.HELLO, frame.position() - Frames.HEADER_BYTES);
    new Random(1).nextBytes(frame.array());
  }

  public void send(int destination, int payloadBytes) throws IOException {
    frame.putInt(8, endpoint).putInt(12, destination);
    if (payloadBytes > MAX_PLAIN_BYTES) {
      write(Frames.MESSAGE_CHANNEL, Frames.DATA, Frames.DATA_FIELD_BYTES + payloadBytes);
    } else {
      write(Frames.MESSAGE_CHANNEL, Frames.ENVELOPE, Frames.ENVELOPE_FIELD_BYTES + payloadBytes);
    }
  }

  public void skipFrame() throws IOException {
    int bodyBytes = Integer.reverseBytes(in.readInt());
    in.readFully(incoming, 0, Frames.HEADER_BYTES - Integer.BYTES);
    in.readFully(incoming, 0, bodyBytes);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void write(int channel, int type, int bodyBytes) throws IOException {
    int flags = channel == Frames.MESSAGE_CHANNEL && type == Frames.DATA ? Frames.BULK : 0;
    frame.putInt(0, bodyBytes).putInt(4, channel | (type << 8) | (flags << 16));
    socket.getOutputStream().write(frame.array(), 0, Frames.HEADER_BYTES + bodyBytes);
  }
}

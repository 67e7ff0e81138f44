package io.gridspan.gateway.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Proxy;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test plays the proxy, to choose where its answer is cut and what it says. */
class TunnelTest implements Caller.Events {
  private static final Duration LONG = Duration.ofSeconds(30);
  private static final String SOCKS_SUCCESS = hex("050000017f0000010001");

  private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final String address = "127.0.0.1:" + server.getLocalPort();

  /** For each call its error, or all that came through it. */
  private final BlockingQueue<String> outcomes = new LinkedBlockingQueue<>();

  private Network network = new Network("test", true);

  TunnelTest() throws IOException {
    server.setSoTimeout((int) LONG.toMillis());
  }

  @AfterEach
  void eachCallHasEndedOnce() throws IOException {
    network.close();
    server.close();
    assertThat(outcomes).isEmpty();
  }

  @Override
  public void onConnected(Channel channel) {
    StringBuilder heard = new StringBuilder(channel.pipeline().toMap().keySet().toString());
    channel
        .pipeline()
        .addLast(
            new SimpleChannelInboundHandler<ByteBuf>() {
              @Override
              protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                heard.append(bytes.toString(ISO_8859_1));
              }

              @Override
              public void channelInactive(ChannelHandlerContext context) {
                outcomes.add(heard.toString());
              }
            });
  }

  @Override
  public void onFailed(String error) {
    outcomes.add(error);
  }

  private static String hex(String digits) {
    return new String(HexFormat.of().parseHex(digits), ISO_8859_1);
  }

  private void call(String prefix, String target, Duration timeout) {
    network
        .caller()
        .callThrough(Proxy.parse(prefix + address), Address.parse(target), timeout, this);
  }

  private Socket accept() throws IOException {
    Socket socket = server.accept();
    socket.setSoTimeout((int) LONG.toMillis());
    socket.setTcpNoDelay(true);
    return socket;
  }

  private static void send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
  }

  private static String readUntil(Socket socket, String end) throws IOException {
    InputStream in = socket.getInputStream();
    StringBuilder text = new StringBuilder();
    while (!text.toString().endsWith(end)) {
      int next = in.read();
      assertThat(next).as("the byte after %s", text).isNotNegative();
      text.append((char) next);
    }
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource({"http,true", "http,false", "socks5,true", "socks5,false"})
  void whereverTheAnswerIsCutThePipelineIsBareAndNoByteIsLost(String kind, boolean epoll)
      throws Exception {
    network.close();
    network = new Network("test", epoll);
    Random random = new Random(8);
    for (int round = 0; round < 20; round++) {
      byte[] bytes = new byte[round % 10 == 9 ? 100_000 : random.nextInt(40)];
      random.nextBytes(bytes);
      String greeting = new String(bytes, ISO_8859_1);
      call(kind + "://me:p%C3%A4@", "far.invalid:258", LONG);
      try (Socket socket = accept()) {
        String answer = kind.equals("http") ? admitHttp(socket, round) : admitSocks(socket);
        int cut = random.nextInt(answer.length() + 1);
        send(socket, answer.substring(0, cut));
        LockSupport.parkNanos(1_000_000);
        send(socket, answer.substring(cut) + greeting);
      }
      assertThat(outcomes.poll(30, SECONDS)).as("round %d", round).isEqualTo("[]" + greeting);
    }
  }

  private static String admitHttp(Socket socket, int round) throws IOException {
    assertThat(readUntil(socket, "\r\n\r\n"))
        .startsWith("CONNECT far.invalid:258 HTTP/1.1\r\n")
        .containsIgnoringCase("proxy-authorization: Basic bWU6cMOk\r\n");
    // RFC 9110 has a client ignore the length of a successful answer.
    List<String> headers = List.of("", "Content-Length: 7\r\n", "Transfer-Encoding: chunked\r\n");
    return "HTTP/1.1 200 Connection established\r\n" + headers.get(round % 3) + "\r\n";
  }

  private static String admitSocks(Socket socket) throws IOException {
    readUntil(socket, hex("0002"));
    send(socket, hex("0502"));
    assertThat(readUntil(socket, hex("a4"))).isEqualTo(hex("01026d650370c3a4"));
    send(socket, hex("0100"));
    assertThat(readUntil(socket, hex("0102")))
        .isEqualTo(hex("050100030b") + "far.invalid" + hex("0102"));
    return SOCKS_SUCCESS;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|HTTP/1.1 403 hush|status 403: it does not allow connections to [2001:db8::1]:7",
        "''|HTTP/1.0 407 hush|status 407: it wants a user and password",
        "me:hush@|HTTP/1.1 407 hush|status 407: it does not accept the user and password",
        "''|HTTP/1.1 503 hush|status 503: it could not connect to [2001:db8::1]:7",
        "''|HTTP/1.1 405 hush|status 405: it is no proxy",
        "''|Hello hush|does not speak HTTP",
        "''|SSH-2.0-hush|does not speak HTTP"
      })
  void anHttpRefusalIsNamed(String login, String answer, String cause) throws Exception {
    call("http://" + login, "[2001:db8::1]:7", LONG);
    try (Socket socket = accept()) {
      assertThat(readUntil(socket, "\r\n\r\n")).startsWith("CONNECT [2001:db8::1]:7 ");
      send(socket, answer + "\r\n\r\nhush");
    }
    assertThat(outcomes.poll(30, SECONDS))
        .startsWith("the proxy http://" + address)
        .contains(cause)
        .doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource({
    "05ff,'',wants a user and password",
    "0502,'',wants a user and password",
    "48545450,'',does not speak SOCKS5",
    "'','',hung up without an answer",
    "0500,05020001000000000000,does not allow connections to far.invalid:258",
    "0500,05050001000000000000,connection refused",
    "0500,09090909090909090909,could not connect to far.invalid:258"
  })
  void aSocksRefusalIsNamed(String first, String second, String cause) throws Exception {
    call("socks5://", "far.invalid:258", LONG);
    try (Socket socket = accept()) {
      readUntil(socket, hex("050100"));
      send(socket, hex(first));
      if (!second.isEmpty()) {
        readUntil(socket, hex("0102"));
        send(socket, hex(second));
      }
    }
    assertThat(outcomes.poll(30, SECONDS)).contains("the proxy socks5://" + address, cause);
  }

  @Test
  void aProxyThatIsSilentOrAwayIsNamed() throws Exception {
    call("http://", "far.invalid:258", Duration.ofSeconds(1));
    assertThat(outcomes.poll(30, SECONDS)).contains("has not connected to far.invalid:258 in 1 s");
    server.close();
    call("http://", "far.invalid:258", LONG);
    assertThat(outcomes.poll(30, SECONDS))
        .isEqualTo("the proxy http://" + address + " cannot be reached: Connection refused");
  }
}

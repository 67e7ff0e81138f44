package io.gridspan.core.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import org.junit.jupiter.api.Test;

class GuestMessageTest {
  private static final String SECRET = "00112233445566778899aabbccddeeff";

  private static GuestMessage again(GuestMessage message) {
    return GuestMessage.decode(ByteBuffer.wrap(message.encode()));
  }

  @Test
  void isLaidOutAsTheProtocolSays() {
    assertThat(
            HexFormat.of().formatHex(new GuestMessage.Attach(1, SECRET, true, 258, "é").encode()))
        .isEqualTo("0101000000" + SECRET + "01" + "0201000000000000" + "c3a9");
    assertThat(
            HexFormat.of().formatHex(new GuestMessage.Attach(1, SECRET, false, 0, "b", 3).encode()))
        .isEqualTo("07" + "03000000" + "01000000" + SECRET + "00".repeat(9) + "62");
    assertThat(HexFormat.of().formatHex(new TunnelMessage.Close(513, true).encode()))
        .isEqualTo("020102000001");
  }

  @Property(seed = "1")
  void everyKindSurvivesEncoding(@ForAll int number, @ForAll long count, @ForAll byte[] bytes) {
    for (GuestMessage message :
        List.of(
            new GuestMessage.Attach(number, SECRET, count > 0, count, "größe 💻"),
            new GuestMessage.Attach(number, SECRET, false, count, "site b", 2 + (number & 255)),
            new GuestMessage.Attached(number, ~number, count),
            new GuestMessage.Bytes(count, ByteBuffer.wrap(bytes)),
            new GuestMessage.Leave(),
            new GuestMessage.Detach("a trap"),
            new GuestMessage.Ended(GuestMessage.Reason.values()[number & 3], "why"))) {
      assertThat(again(message)).isEqualTo(message);
    }
    for (TunnelMessage message :
        List.of(
            new TunnelMessage.Pass(number, ByteBuffer.wrap(bytes)),
            new TunnelMessage.Close(number, count > 0),
            new TunnelMessage.Remove(number),
            new TunnelMessage.Ping())) {
      assertThat(TunnelMessage.decode(ByteBuffer.wrap(message.encode()))).isEqualTo(message);
    }
  }

  @Property(seed = "2")
  void anyBytesAreAMessageOrAreRefused(@ForAll @ByteRange(max = 7) byte kind, @ForAll byte[] body) {
    ByteBuffer message = ByteBuffer.allocate(1 + body.length).put(kind).put(body).flip();
    try {
      assertThat(GuestMessage.decode(message).encode()[0]).isEqualTo(kind);
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage()).containsAnyOf("unknown", "too soon", "an attachment of");
    }
  }

  @Test
  void aNameIsOneShortLine() {
    GuestMessage sent =
        new GuestMessage.Attach(1, SECRET, false, 0, "a\nb\u001b" + "💻".repeat(99));
    assertThat(((GuestMessage.Attach) again(sent)).name()).isEqualTo("a b " + "💻".repeat(76));
  }

  @Test
  void refusesAMessageOverTheLimit() {
    ByteBuffer piece = ByteBuffer.allocate(GuestMessage.MAX_PIECE_BYTES + 1);
    assertThatThrownBy(() -> again(new GuestMessage.Bytes(0, piece))).hasMessageContaining("limit");
  }
}

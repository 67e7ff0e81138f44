package io.gridspan.gateway.files.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.util.List;

/**
 * A frame of the file channel. What each field means to each {@link Op} is in
 * docs/file-protocol.md. The methods that set a field return the message itself.
 *
 * <pre>
 * u32 id | u32 file | i32 home | u32 detail | i64 value | u32 changes | u32 runs | runs | data
 * </pre>
 */
public final class FileMessage {
  /** The flags of {@code OPEN}. */
  public static final int READS = 1;

  public static final int WRITES = 2;
  public static final int CREATES = 4;
  public static final int EXCLUSIVE = 8;
  public static final int DELETES_ON_CLOSE = 16;
  public static final int APPENDS = 32;
  public static final int REREADS = 64;
  public static final int STAGES = 128;

  /** The flags of {@code FLUSH}. */
  public static final int DURABLE = 1;

  public static final int WROTE_DIRECTLY = 2;

  /** The flag of every request about a global file. */
  public static final int GLOBAL = 256;

  public final Op op;
  private int element;
  private int id;
  private int file;
  private int home;
  private int detail;
  private long value;
  private int changes;
  private Runs runs = new Runs();
  private byte[] data = {};

  public FileMessage(Op op) {
    this.op = op;
  }

  public static FileMessage answer() {
    return new FileMessage(Op.ANSWER);
  }

  public static FileMessage failure(Fault fault) {
    return answer().detail(fault.kind()).words(String.valueOf(fault.getMessage()));
  }

  public static FileMessage decode(ByteBuf buffer, int index, int size) {
    ByteBuf in = buffer.slice(index + Frames.HEADER_BYTES, size - Frames.HEADER_BYTES);
    if (in.readableBytes() < Frames.FILE_FIELD_BYTES) {
      throw new ProtocolException("a file frame of only " + in.readableBytes() + " bytes");
    }
    FileMessage message =
        new FileMessage(Op.of(Frames.type(buffer, index)))
            .element(Frames.element(buffer, index))
            .id(in.readIntLE())
            .file(in.readIntLE())
            .home(in.readIntLE())
            .detail(in.readIntLE())
            .value(in.readLongLE())
            .changes(in.readIntLE());
    long runs = in.readUnsignedIntLE();
    if (runs > Runs.MAX_RUNS || runs * Frames.FILE_RUN_BYTES > in.readableBytes()) {
      throw new ProtocolException("a file frame that has no room for its " + runs + " runs");
    }
    message.runs(Runs.read(in, (int) runs));
    message.data(ByteBufUtil.getBytes(in));
    long bytes = message.runs.bytes();
    if ((message.op != Op.EXPECT && bytes > Runs.MAX_DATA_BYTES)
        || (message.op == Op.WRITE && bytes != message.data.length)) {
      throw new ProtocolException(
          "a file frame that speaks of " + bytes + " bytes and has " + message.data.length);
    }
    return message;
  }

  /** The frame starts after room for a chunk's header. All are bulk, so that none overtakes. */
  public ByteBuf encode(ByteBufAllocator allocator, int source, int destination) {
    int body = Frames.FILE_FIELD_BYTES + runs.count() * Frames.FILE_RUN_BYTES + data.length;
    ByteBuf out = allocator.ioBuffer(2 * Frames.HEADER_BYTES + body);
    out.setIndex(Frames.HEADER_BYTES, Frames.HEADER_BYTES).writeIntLE(body);
    out.writeByte(Frames.FILE_CHANNEL).writeByte(op.code).writeByte(Frames.BULK).writeByte(element);
    out.writeIntLE(source).writeIntLE(destination);
    out.writeIntLE(id).writeIntLE(file).writeIntLE(home).writeIntLE(detail);
    out.writeLongLE(value).writeIntLE(changes).writeIntLE(runs.count());
    runs.write(out);
    return out.writeBytes(data);
  }

  /** What it or its reply may take in a queue. */
  public long weight() {
    return 256
        + runs.count() * Frames.FILE_RUN_BYTES
        + (op == Op.READ ? runs.bytes() : data.length);
  }

  public boolean isFailure() {
    return op == Op.ANSWER && detail != 0;
  }

  public Fault fault() {
    return new Fault(detail, word(0));
  }

  public boolean has(int flag) {
    return (detail & flag) != 0;
  }

  /** Its data as texts, which zero bytes separate. */
  public List<String> words() {
    return List.of(new String(data, UTF_8).split("\0", -1));
  }

  public FileMessage words(String... words) {
    return data(String.join("\0", words).getBytes(UTF_8));
  }

  /** Empty if it has no such word. */
  public String word(int index) {
    List<String> words = words();
    return index < words.size() ? words.get(index) : "";
  }

  public int element() {
    return element;
  }

  public FileMessage element(int element) {
    this.element = element;
    return this;
  }

  public int id() {
    return id;
  }

  public FileMessage id(int id) {
    this.id = id;
    return this;
  }

  public int file() {
    return file;
  }

  public FileMessage file(int file) {
    this.file = file;
    return this;
  }

  public int home() {
    return home;
  }

  public FileMessage home(int home) {
    this.home = home;
    return this;
  }

  public int detail() {
    return detail;
  }

  public FileMessage detail(int detail) {
    this.detail = detail;
    return this;
  }

  public long value() {
    return value;
  }

  public FileMessage value(long value) {
    this.value = value;
    return this;
  }

  public int changes() {
    return changes;
  }

  public FileMessage changes(int changes) {
    this.changes = changes;
    return this;
  }

  public Runs runs() {
    return runs;
  }

  public FileMessage runs(Runs runs) {
    this.runs = runs;
    return this;
  }

  public byte[] data() {
    return data;
  }

  public FileMessage data(byte[] data) {
    this.data = data;
    return this;
  }
}

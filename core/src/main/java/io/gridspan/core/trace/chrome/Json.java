package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.text.Flaw;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Jackson's parser, held to limits, with its complaints put in a user's words. */
final class Json implements Closeable {
  private static final int MAX_NESTING = 500;
  private static final int MAX_STRING_CHARS = 8 << 20;
  private static final int MAX_NUMBER_CHARS = 1000;
  private static final int MAX_KEY_CHARS = 50_000;
  private static final int SHORT_KEY_CHARS = 128;
  private static final int MAX_LONG_KEYS_CHARS = 8 << 20;

  final JsonParser parser;
  private final String file;
  private final Input input;
  private final Set<String> longKeys = new HashSet<>();
  private long longKeysChars;

  Json(String file, InputStream text) {
    this.file = file;
    this.input = new Input(text);
    this.parser = factory().createParser(ObjectReadContext.empty(), input);
  }

  /** A factory remembers the keys it has seen, so none is shared between traces. */
  static JsonFactory factory() {
    return JsonFactory.builder()
        .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
        .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        // Writers that print events in a loop leave a comma, and Python writes NaN.
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_NESTING)
                .maxStringLength(MAX_STRING_CHARS)
                .maxNumberLength(MAX_NUMBER_CHARS)
                .maxNameLength(MAX_KEY_CHARS)
                .build())
        .build();
  }

  /** Of the byte after the current token, if that is a bracket or brace. */
  long offset() {
    return parser.currentLocation().getByteOffset();
  }

  /** Ends the reading with this complaint once it is about this far beyond the offset. */
  void allow(long offset, long bytes, String complaint) {
    input.limit = offset + bytes;
    input.complaint = complaint;
  }

  /** Moves to the value of the object's next key, and says whether there is one. */
  boolean nextMember() throws Flaw {
    if (parser.nextToken() != JsonToken.PROPERTY_NAME) {
      return false;
    }
    checkKey();
    parser.nextToken();
    return true;
  }

  /** Moves to the last token of the current value. */
  void skip() throws Flaw {
    for (int depth = parser.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.PROPERTY_NAME) {
        checkKey();
      } else if (token.isStructStart()) {
        depth++;
      } else if (token.isStructEnd()) {
        depth--;
      }
    }
  }

  /** Jackson's table of keys is bounded in their number, and not in their length. */
  private void checkKey() throws Flaw {
    String key = parser.currentName();
    if (key.length() > SHORT_KEY_CHARS && longKeys.add(key)) {
      longKeysChars += key.length();
      if (longKeysChars > MAX_LONG_KEYS_CHARS) {
        throw Flaw.tooMany("characters in long keys", MAX_LONG_KEYS_CHARS);
      }
    }
  }

  /** Whether the parser failed only because the text ends after an event or its comma. */
  boolean endedAfterEvent(JacksonException failure) {
    return isEnd(failure) && (input.lastMark == '}' || input.lastMark == ',');
  }

  private boolean isEnd(JacksonException failure) {
    return input.ended && String.valueOf(failure.getOriginalMessage()).contains("end-of-input");
  }

  BadTrace bad(String problem) {
    TokenStreamLocation at = parser.currentLocation();
    return BadTrace.atByte(file + ", line " + at.getLineNr(), at.getByteOffset(), problem);
  }

  IOException explain(JacksonException failure) {
    if (failure instanceof JacksonIOException && failure.getCause() instanceof IOException cause) {
      return cause instanceof Flaw flaw ? bad(flaw.problem()) : cause;
    }
    String message = String.valueOf(failure.getOriginalMessage());
    if (failure instanceof StreamConstraintsException) {
      return bad("it is over a limit: " + message.replaceAll(", from `[^`]*`", ""));
    }
    if (input.ended && (isEnd(failure) || message.startsWith("Unrecognized token"))) {
      return bad("the file ends in the middle of its JSON; it was cut short");
    }
    if (message.contains("UTF-8")) {
      return bad("this is not UTF-8, as JSON must be; the file is damaged or in another encoding");
    }
    String plain =
        message.replaceAll(
            "(?s) \\((for \\w+ starting|not recognized as one|consider).*|: enable `.*", "");
    return bad("the JSON is damaged: " + plain.replaceAll("\\p{Cc}", "?"));
  }

  @Override
  public void close() throws IOException {
    input.text.close();
    parser.close();
  }

  /** Stops a string without an end, which Jackson would skip for as long as it lasts. */
  private static final class Input extends InputStream {
    final InputStream text;
    long limit = Long.MAX_VALUE;
    String complaint = "";
    long offset;
    boolean ended;
    byte lastMark;

    Input(InputStream text) {
      this.text = text;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      if (offset > limit) {
        throw new Flaw(complaint);
      }
      int count = text.read(bytes, from, length);
      ended = count < 0;
      offset += Math.max(0, count);
      for (int i = from + count - 1; i >= from; i--) {
        if (!isSpace(bytes[i])) {
          lastMark = bytes[i];
          break;
        }
      }
      return count;
    }
  }

  static boolean isSpace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }
}

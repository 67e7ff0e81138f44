package io.gridspan.core.trace.paje;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.text.Flaw;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * The current line of a file, split into words. Pajé names no encoding, so each byte is one char
 * here, and only a name that people will see is decoded.
 */
final class Line implements Closeable {
  static final int MAX_WORDS = 1000;

  private static final int MAX_BYTES = 4 << 20;
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** Holds the line from {@link #start} to {@link #end}. */
  char[] chars = new char[1 << 16];

  int start;
  int end;
  long number;
  int words;

  /** Whether a line break follows. */
  boolean isEnded;

  private final Reader in;
  private final int[] starts = new int[MAX_WORDS];
  private final int[] ends = new int[MAX_WORDS];
  private int nextStart;
  private int limit;
  private boolean afterReturn;

  Line(InputStream in) {
    this.in = new InputStreamReader(in, ISO_8859_1);
  }

  /** UTF-8 if it can be, and otherwise Latin-1 as Windows extends it. */
  static String decode(String raw) {
    byte[] bytes = raw.getBytes(ISO_8859_1);
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, WESTERN);
    }
  }

  boolean next() throws IOException {
    start = nextStart;
    end = start;
    number++;
    if (afterReturn && (end < limit || fill()) && chars[end] == '\n') {
      start = ++end;
    }
    isEnded = false;
    while (!isEnded && (end < limit || fill())) {
      char c = chars[end];
      if (c < ' ' && !isSpace(c)) {
        if (c != '\n' && c != '\r') {
          checkControl(c);
        }
        isEnded = c == '\n' || c == '\r';
        afterReturn = c == '\r';
      }
      end += isEnded ? 0 : 1;
    }
    nextStart = isEnded ? end + 1 : end;
    if (!isEnded && start == end) {
      number--;
      return false;
    }
    split();
    return true;
  }

  private static void checkControl(char c) throws Flaw {
    if (c == 0) {
      throw new Flaw("there is a zero byte, which no text has; the file is damaged");
    }
  }

  private boolean fill() throws IOException {
    if (limit - start >= MAX_BYTES) {
      throw Flaw.tooMany("bytes in one line", MAX_BYTES);
    }
    if (start > 0) {
      System.arraycopy(chars, start, chars, 0, limit - start);
      limit -= start;
      end -= start;
      start = 0;
    } else if (limit == chars.length) {
      chars = Arrays.copyOf(chars, 2 * limit);
    }
    int count = in.read(chars, limit, chars.length - limit);
    limit += Math.max(0, count);
    return count > 0;
  }

  private void split() throws Flaw {
    words = 0;
    int at = start;
    while (at < end && chars[at] != '#') {
      if (isSpace(chars[at])) {
        at++;
      } else if (words == MAX_WORDS) {
        throw Flaw.tooMany("fields in one line", MAX_WORDS - 1);
      } else {
        at = chars[at] == '"' ? takeQuoted(at + 1) : takeWord(at);
      }
    }
  }

  private int takeWord(int from) {
    int at = from;
    while (at < end && !isSpace(chars[at]) && chars[at] != '#') {
      at++;
    }
    starts[words] = from;
    ends[words++] = at;
    return at;
  }

  private int takeQuoted(int from) throws Flaw {
    int at = from;
    while (at < end && chars[at] != '"') {
      at++;
    }
    if (at == end) {
      throw new Flaw("a quote is not closed" + (isEnded ? "" : "; the file was cut short"));
    }
    starts[words] = from;
    ends[words++] = at;
    return at + 1;
  }

  static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\f' || c == 0x0B);
  }

  /** Where the word starts in {@link #chars}, after any quote. */
  int from(int word) {
    return starts[word];
  }

  int to(int word) {
    return ends[word];
  }

  String word(int word) {
    return new String(chars, starts[word], ends[word] - starts[word]);
  }

  String text() {
    return new String(chars, start, end - start);
  }

  boolean isHeader() {
    return words > 0 && ends[0] > starts[0] && chars[starts[0]] == '%';
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

package io.gridspan.portal.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a table as in RFC 4180, such that a spreadsheet takes no text for a formula. */
public final class Csv implements Closeable {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\h]*[-=+@－＝＋＠]");

  /** Spreadsheets split at semicolons in some languages. */
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^ | $");

  /** A double's further digits are rounding errors, as in 0.09999999999999999. */
  private static final MathContext SURE_DIGITS = new MathContext(15);

  private final Writer out;

  /** Starts with a byte order mark, without which Excel does not read UTF-8. */
  public Csv(OutputStream bytes) throws IOException {
    out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
    out.write('\uFEFF');
  }

  /** Makes the response a download. Whatever may refuse the request must come before. */
  public static Csv attach(HttpServletResponse response, String fileName) throws IOException {
    return new Csv(Attachments.start(response, "text/csv;charset=UTF-8", fileName));
  }

  /** A number stays a number, null is an empty cell, and all else is text. */
  public void row(@Nullable Object... cells) throws IOException {
    row(Arrays.asList(cells));
  }

  public void row(List<? extends @Nullable Object> cells) throws IOException {
    StringJoiner line = new StringJoiner(",", "", "\r\n");
    for (Object cell : cells) {
      line.add(cell == null ? "" : cell instanceof Number n ? number(n) : text(cell.toString()));
    }
    out.write(line.toString());
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private static String number(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      return "";
    }
    MathContext digits = number instanceof Double ? SURE_DIGITS : MathContext.UNLIMITED;
    return new BigDecimal(number.toString(), digits).stripTrailingZeros().toPlainString();
  }

  private static String text(String text) {
    String safe = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    return NEEDS_QUOTES.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }
}

package io.gridspan.agents.http;

import java.io.IOException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Records as JSON. Unknown fields are skipped, so that a newer portal may add some. */
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES).build();

  private Json() {}

  /** Does ahead of time the work that the first use of these types would. */
  public static void prepare(Class<?> written, Class<?>... read) {
    MAPPER.writerFor(written);
    for (Class<?> type : read) {
      MAPPER.readerFor(type);
    }
  }

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  /** The message of a failure never quotes the text, which may hold a secret. */
  public static <T> T read(byte[] json, Class<T> type, Class<?>... parameters) throws IOException {
    T value;
    try {
      value =
          MAPPER.readValue(json, MAPPER.getTypeFactory().constructParametricType(type, parameters));
    } catch (JacksonException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw new IOException(refusal.getMessage(), refusal);
      }
      throw notA(type, json.length == 0 ? "it is empty" : describe(e));
    }
    if (value == null) {
      throw notA(type, "it is empty");
    }
    return value;
  }

  private static IOException notA(Class<?> type, String fault) {
    return new IOException(
        "expected JSON that describes a " + type.getSimpleName() + ", but " + fault);
  }

  private static String describe(JacksonException e) {
    String fault;
    if (e instanceof UnexpectedEndOfInputException) {
      fault = "it ends too soon";
    } else if (e instanceof DatabindException) {
      fault = "a value is of the wrong kind";
    } else {
      fault = "the syntax is wrong";
    }
    TokenStreamLocation at = e.getLocation();
    return at == null || at.getLineNr() < 1
        ? fault
        : fault + ", at line " + at.getLineNr() + ", column " + at.getColumnNr();
  }
}

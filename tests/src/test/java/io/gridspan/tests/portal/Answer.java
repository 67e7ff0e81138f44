package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What the portal said to a request. */
public record Answer(HttpResponse<byte[]> response) {
  public int status() {
    return response.statusCode();
  }

  public byte[] bytes() {
    return response.body();
  }

  public String text() {
    return new String(response.body(), UTF_8);
  }

  /** The records of a table. Line ends inside a cell are single characters. */
  List<String> csv() {
    assertThat(expect(200).header("Content-Type")).startsWith("text/csv");
    return List.of(text().replace("\uFEFF", "").split("\r\n"));
  }

  public String header(String name) {
    return response.headers().firstValue(name).orElse("");
  }

  public Answer expect(int expected) {
    assertThat(status()).as("status of %s: %s", response.request(), text()).isEqualTo(expected);
    return this;
  }

  public JsonNode json(int expected) {
    return Api.JSON.readTree(expect(expected).bytes());
  }

  public <T> T as(int expected, Class<T> type) {
    return Api.JSON.readValue(expect(expected).bytes(), type);
  }

  /** Checks for a problem document whose detail holds all the fragments. */
  public void refused(int expected, String... fragments) {
    assertThat(json(expected).get("detail").asString()).contains(fragments);
    assertThat(header("Content-Type")).isEqualTo("application/problem+json");
  }
}

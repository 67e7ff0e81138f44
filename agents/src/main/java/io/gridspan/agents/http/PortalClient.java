package io.gridspan.agents.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One portal, called with one token. Safe for several threads. It uses HttpURLConnection because
 * HttpClient takes longer to start than a whole command may.
 */
public final class PortalClient {
  private static final int CONNECT_MS = 10_000;

  /** Longer than the portal holds any question, or takes to unpack an archive. */
  private static final int READ_MS = 120_000;

  public static final int MAX_JSON_BYTES = 64 << 20;

  private final URI base;
  private final String token;
  private final Optional<WebProxy> proxy;

  /** A request's body, of known length. */
  public record Body(String type, long length, Writer writer) {
    public static Body json(Object value) {
      byte[] bytes = Json.write(value).getBytes(UTF_8);
      return new Body("application/json", bytes.length, out -> out.write(bytes));
    }

    public static Body bytes(long length, Writer writer) {
      return new Body("application/octet-stream", length, writer);
    }
  }

  /** Writes exactly as many bytes as its body announces. */
  public interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }

  public PortalClient(String url, String token) {
    this(url, token, System.getenv());
  }

  /** The environment names the proxy, if there is one. */
  public PortalClient(String url, String token, Map<String, String> environment) {
    this.base = parse(url.strip().replaceAll("/+$", ""));
    this.proxy = WebProxy.to(base, false, environment);
    this.token = token.replace("\uFEFF", "").strip();
    if (!this.token.matches("[!-~]*")) {
      throw new IllegalArgumentException("the token holds a space or another stray character");
    }
  }

  public URI url() {
    return base;
  }

  /** For a value in a query. */
  public static String encode(String value) {
    return URLEncoder.encode(value, UTF_8);
  }

  /** Returns the answer as a record; {@code parameters} are those of a generic one. */
  public <T> T call(
      String method, String path, @Nullable Body body, Class<T> type, Class<?>... parameters)
      throws IOException {
    try (InputStream in = open(method, path, body, Map.of())) {
      return Json.read(in.readNBytes(MAX_JSON_BYTES), type, parameters);
    }
  }

  /** Returns the body of a successful answer, for the caller to close. */
  public InputStream open(
      String method, String path, @Nullable Body body, Map<String, String> headers)
      throws IOException {
    long startNs = System.nanoTime();
    try {
      return send(connectionTo(path), method, body, headers);
    } catch (IOException e) {
      throw proxy.isEmpty() || e instanceof Refusal ? e : proxy.get().explain(e, startNs);
    }
  }

  private HttpURLConnection connectionTo(String path) throws IOException {
    URL url = URI.create(base + path).toURL();
    if (proxy.isEmpty()) {
      return (HttpURLConnection) url.openConnection();
    }
    var connection =
        (HttpURLConnection) url.openConnection(new Proxy(Proxy.Type.HTTP, proxy.get().address()));
    proxy
        .get()
        .authorization()
        .ifPresent(login -> connection.setRequestProperty("Proxy-Authorization", login));
    if (proxy.get().readsRequests()) {
      // Tinyproxy closes after each answer without saying so, and Java would send the next PUT into
      // that connection. It shares none between different authenticators.
      connection.setAuthenticator(new Authenticator() {});
    }
    return connection;
  }

  private InputStream send(
      HttpURLConnection connection, String method, @Nullable Body body, Map<String, String> headers)
      throws IOException {
    connection.setRequestMethod(method);
    connection.setConnectTimeout(CONNECT_MS);
    connection.setReadTimeout(READ_MS);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "*/*");
    if (!token.isEmpty()) {
      connection.setRequestProperty("Authorization", "Bearer " + token);
    }
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", body.type());
      connection.setFixedLengthStreamingMode(body.length());
      try (OutputStream out = connection.getOutputStream()) {
        body.writer().writeTo(out);
      }
    }
    int status = connection.getResponseCode();
    if (status / 100 != 2) {
      throw refusal(connection, status);
    }
    return connection.getInputStream();
  }

  private record Problem(@Nullable String detail) {}

  private Refusal refusal(HttpURLConnection connection, int status) {
    try (InputStream in = connection.getErrorStream()) {
      String detail = in == null ? null : Json.read(in.readNBytes(65_536), Problem.class).detail();
      if (detail != null) {
        return new Refusal(status, detail, true);
      }
    } catch (IOException notTheirs) {
      // A proxy, or some other server, has answered.
    }
    String guess =
        status == 401
            ? "the portal at " + base + " does not accept this token"
            : base + " answered with HTTP status " + status + "; is that the portal's address?";
    // HttpURLConnection drops the body of a 401 to a request that it has streamed.
    boolean portals =
        status == 401
            && String.valueOf(connection.getContentType()).startsWith("application/problem+json");
    return new Refusal(
        status,
        portals ? guess : proxy.map(via -> via.describeStatus(status)).orElse(guess),
        portals);
  }

  private static URI parse(String url) {
    try {
      URI uri = new URI(url);
      if (String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT).matches("https?")
          && uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getQuery() == null
          && uri.getFragment() == null) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Refused below, without the text, in case a token was pasted in its place.
    }
    throw new IllegalArgumentException(
        "the portal's address must look like https://HOST or http://HOST:PORT");
  }
}

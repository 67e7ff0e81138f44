package io.gridspan.portal.traces.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Sha256;
import io.gridspan.core.Sizes;
import io.gridspan.core.Version;
import io.gridspan.core.trace.Progress;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Fetches files over HTTP. Whatever is wrong with a URL or its server is a {@link Refusal}. */
@Component
public class RemoteFiles {
  private static final int MAX_REDIRECTS = 5;
  private static final int CONNECT_MS = 10_000;
  private static final int SILENCE_MS = 60_000;

  /** A transfer may take this long, and a second more for each {@link #LEAST_BYTES_PER_SECOND}. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private static final long LEAST_BYTES_PER_SECOND = 50 << 10;
  private static final long RESERVE_BYTES = 256L << 20;

  private final List<String> hosts;
  private final AllowedHosts allowed;
  private final long maxBytes;

  RemoteFiles(Settings settings) {
    hosts = settings.list(Setting.TRACE_HOSTS);
    allowed = new AllowedHosts(hosts);
    maxBytes = settings.size(Setting.REMOTE);
  }

  /**
   * What has arrived.
   *
   * @param version the server's entity tag, by which a later look can spare the transfer; or empty
   */
  public record Fetched(String sha256, long size, String version) {}

  public List<String> hosts() {
    return hosts;
  }

  /** Returns the URL as it will be fetched. */
  public String check(String url) {
    return allowed.check(url).toString();
  }

  /** Without the query, which may hold a token. */
  public static String shown(String url) {
    return url.replaceAll("[?#].*", "");
  }

  /** What the file at a checked URL is called. */
  public static String fileName(String url) {
    String path = String.valueOf(URI.create(url).getPath());
    String name = path.substring(path.lastIndexOf('/') + 1).replaceAll("[\\p{Cc}\\\\]", "_");
    return name.matches("\\.*") || name.getBytes(UTF_8).length > 200 ? "trace" : name;
  }

  /**
   * Writes the file to a new one, unless the server says that it still has the known version.
   *
   * @param known empty to fetch it in any case
   * @throws IOException if the copy cannot be written, or the progress ends the transfer
   */
  public Optional<Fetched> fetch(String url, String known, Path copy, Progress progress)
      throws IOException {
    HttpURLConnection connection = connect(url, known);
    try {
      int status = ask(url, connection::getResponseCode);
      if (status == HttpURLConnection.HTTP_NOT_MODIFIED && !known.isEmpty()) {
        return Optional.empty();
      }
      if (status != HttpURLConnection.HTTP_OK) {
        throw failure(url, "its server answers with the status " + status);
      }
      return Optional.of(receive(url, connection, copy, progress));
    } finally {
      connection.disconnect();
    }
  }

  private HttpURLConnection connect(String url, String known) throws IOException {
    URI place = allowed.check(url);
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection connection = (HttpURLConnection) place.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(CONNECT_MS);
      connection.setReadTimeout(SILENCE_MS);
      connection.setRequestProperty("Accept", "*/*");
      connection.setRequestProperty("User-Agent", "gridspan/" + Version.current());
      if (!known.isEmpty()) {
        connection.setRequestProperty("If-None-Match", known);
      }
      int status = ask(url, connection::getResponseCode);
      String location = connection.getHeaderField("Location");
      if (status / 100 != 3 || location == null) {
        return connection;
      }
      connection.disconnect();
      place = allowed.checkRedirect(place, location);
    }
    throw failure(url, "it is redirected more than " + MAX_REDIRECTS + " times");
  }

  private Fetched receive(String url, HttpURLConnection connection, Path copy, Progress progress)
      throws IOException {
    long announced = connection.getContentLengthLong();
    checkSize(url, announced);
    MessageDigest digest = Sha256.start();
    Instant deadline = Instant.now().plus(GRACE);
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    try (InputStream in = ask(url, connection::getInputStream);
        OutputStream out = new DigestOutputStream(Files.newOutputStream(copy), digest)) {
      for (int count; (count = ask(url, () -> in.read(buffer))) >= 0; ) {
        size += count;
        checkSize(url, size);
        if (Instant.now().isAfter(deadline.plusSeconds(size / LEAST_BYTES_PER_SECOND))) {
          throw failure(url, "it arrives at under " + Sizes.format(LEAST_BYTES_PER_SECOND) + "/s");
        }
        if (copy.toFile().getUsableSpace() < RESERVE_BYTES) {
          throw new IOException("its disk is nearly full");
        }
        out.write(buffer, 0, count);
        progress.reached(announced > 0 ? Math.min(1, (double) size / announced) : 0);
      }
    }
    if (announced >= 0 && size != announced) {
      throw failure(url, "the transfer broke off at byte " + size + " of " + announced);
    }
    String tag = String.valueOf(connection.getHeaderField("ETag"));
    return new Fetched(Sha256.finish(digest), size, tag.matches("\"[!-~]{1,200}\"") ? tag : "");
  }

  private void checkSize(String url, long bytes) {
    if (bytes > maxBytes) {
      throw failure(url, "it is larger than the portal's limit of " + Sizes.format(maxBytes));
    }
  }

  private interface Question<T> {
    T answer() throws IOException;
  }

  private static <T> T ask(String url, Question<T> question) {
    try {
      return question.answer();
    } catch (UnknownHostException e) {
      throw failure(url, "its host is unknown");
    } catch (IOException e) {
      // Some messages quote the whole URL.
      throw failure(url, String.valueOf(e.getMessage()).replaceAll("\\?\\S*", ""));
    }
  }

  private static Refusal failure(String url, String why) {
    return Refusal.conflict("cannot fetch " + shown(url) + ": " + why);
  }
}

package io.gridspan.gateway.tls;

import io.gridspan.core.job.JobKey;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Makes the TLS ends of a job's links, from a key pair that never leaves this process. */
public final class JobTls {
  private static final long CLOSE_TIMEOUT_MS = 1000;

  /** The alerts of BoringSSL and of Java's TLS, in the words of either. */
  private static final Pattern REFUSAL =
      Pattern.compile("(?i)alert(_|: )(bad_certificate|certificate_unknown)");

  private final SslProvider provider;
  private final SslContext dialling;
  private final SslContext listening;

  /** Uses Java's own TLS where BoringSSL is not wanted or cannot be loaded. */
  public JobTls(JobKey key, boolean preferBoringSsl) {
    provider = preferBoringSsl && OpenSsl.isAvailable() ? SslProvider.OPENSSL : SslProvider.JDK;
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair pair = generator.generateKeyPair();
      var identity =
          new SingleKeyManager(pair.getPrivate(), JobCertificates.issue(key, pair.getPublic()));
      dialling =
          finish(
              // The job key names the peer; its host name proves nothing.
              SslContextBuilder.forClient()
                  .keyManager(identity)
                  .endpointIdentificationAlgorithm(null),
              key);
      listening = finish(SslContextBuilder.forServer(identity).clientAuth(ClientAuth.REQUIRE), key);
    } catch (GeneralSecurityException | SSLException e) {
      throw new IllegalStateException("this Java cannot set up TLS 1.3: " + e.getMessage(), e);
    }
  }

  public boolean usesBoringSsl() {
    return provider == SslProvider.OPENSSL;
  }

  public SslHandler newDiallingHandler(ByteBufAllocator allocator) {
    return tune(dialling.newHandler(allocator));
  }

  public SslHandler newListeningHandler(ByteBufAllocator allocator) {
    return tune(listening.newHandler(allocator));
  }

  /** Whether a handshake failed because one end refused the other's certificate. */
  public static boolean isOtherKey(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof JobCertificates.OtherKeyException
          || REFUSAL.matcher(String.valueOf(cause.getMessage())).find()) {
        return true;
      }
    }
    return false;
  }

  private SslContext finish(SslContextBuilder builder, JobKey key) throws SSLException {
    return builder
        .sslProvider(provider)
        .protocols("TLSv1.3")
        .trustManager(new JobTrustManager(key))
        .build();
  }

  private static SslHandler tune(SslHandler handler) {
    // Links batch small frames themselves; this way a chunk is encrypted in one piece, uncopied.
    handler.setWrapDataSize(0);
    // The caller's deadline covers TLS and the link's own handshake together.
    handler.setHandshakeTimeoutMillis(0);
    handler.setCloseNotifyFlushTimeoutMillis(CLOSE_TIMEOUT_MS);
    return handler;
  }
}

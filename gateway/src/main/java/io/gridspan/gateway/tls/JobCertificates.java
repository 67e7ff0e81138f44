package io.gridspan.gateway.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.JobKey;
import java.io.ByteArrayInputStream;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;

/**
 * Certificates whose issuer is the job key: where a signature would stand, they carry the job key's
 * HMAC of the rest. TLS proves that a peer holds the certificate's private key, and the HMAC proves
 * that someone with the job key vouched for it.
 */
final class JobCertificates {
  private static final String PURPOSE = "link certificate";
  private static final String SUBJECT = "gridspan gateway";
  private static final String COMMON_NAME_ID = "550403";

  /** TLS libraries insist on an algorithm that they know; they never check this signature. */
  private static final String ECDSA_WITH_SHA256_ID = "2a8648ce3d040302";

  private JobCertificates() {}

  static X509Certificate issue(JobKey key, PublicKey holder) throws CertificateException {
    byte[] algorithm = Der.value(Der.SEQUENCE, objectId(ECDSA_WITH_SHA256_ID));
    byte[] commonName =
        Der.value(
            Der.SEQUENCE,
            objectId(COMMON_NAME_ID),
            Der.value(Der.UTF8_STRING, SUBJECT.getBytes(UTF_8)));
    byte[] name = Der.value(Der.SEQUENCE, Der.value(Der.SET, commonName));
    // The private key dies with the process, so nothing need depend on the sites' clocks.
    byte[] always =
        Der.value(
            Der.SEQUENCE,
            Der.value(Der.UTC_TIME, "700101000000Z".getBytes(UTF_8)),
            Der.value(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(UTF_8)));
    byte[] serial = Der.value(Der.INTEGER, new byte[] {1});
    byte[] signed =
        Der.value(Der.SEQUENCE, serial, algorithm, name, always, name, holder.getEncoded());
    byte[] signature = Der.value(Der.BIT_STRING, new byte[] {0}, key.sign(PURPOSE, signed));
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(Der.value(Der.SEQUENCE, signed, algorithm, signature)));
  }

  static void verify(JobKey key, X509Certificate[] chain) throws CertificateException {
    if (chain.length != 1) {
      throw new CertificateException("not a gateway's certificate");
    }
    X509Certificate peer = chain[0];
    if (!MessageDigest.isEqual(key.sign(PURPOSE, peer.getTBSCertificate()), peer.getSignature())) {
      throw peer.getSubjectX500Principal().getName().equals("CN=" + SUBJECT)
          ? new OtherKeyException()
          : new CertificateException("not a gateway's certificate");
    }
  }

  private static byte[] objectId(String hex) {
    return Der.value(Der.OBJECT_ID, HexFormat.of().parseHex(hex));
  }

  /** The peer looks like a gateway, but not one of this job. */
  static final class OtherKeyException extends CertificateException {
    OtherKeyException() {
      super("a gateway with another key");
    }
  }
}

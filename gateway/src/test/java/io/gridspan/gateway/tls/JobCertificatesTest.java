package io.gridspan.gateway.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gridspan.core.job.JobKey;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class JobCertificatesTest {
  private final JobKey key = JobKey.generate();

  private static PublicKey newPublicKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair().getPublic();
  }

  @Test
  void onlyTheIssuingKeyAcceptsACertificate() throws GeneralSecurityException {
    X509Certificate[] chain = {JobCertificates.issue(key, newPublicKey())};
    JobCertificates.verify(key, chain);
    assertThat(catchThrowable(() -> JobCertificates.verify(JobKey.generate(), chain)))
        .matches(JobTls::isOtherKey);
  }

  @Test
  void aCertificateVouchesForOneKeyPairOnly() throws GeneralSecurityException {
    PublicKey holder = newPublicKey();
    HexFormat hex = HexFormat.of();
    String swapped =
        hex.formatHex(JobCertificates.issue(key, holder).getEncoded())
            .replace(
                hex.formatHex(holder.getEncoded()), hex.formatHex(newPublicKey().getEncoded()));
    X509Certificate[] chain = {
      (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(hex.parseHex(swapped)))
    };
    assertThatThrownBy(() -> JobCertificates.verify(key, chain))
        .isInstanceOf(CertificateException.class);
  }
}

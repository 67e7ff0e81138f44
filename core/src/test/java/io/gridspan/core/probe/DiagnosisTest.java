package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ProbeTest has real gateways say these things. */
class DiagnosisTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compiler at site a.1               | the build failed at site a.1
          TCP from site b to site a.1        | site b gave up after waiting 2 s for site a.1 at h:1 (Connection refused); start
          TCP from site b to site a.1        | site b gave up after waiting 2 s for site a.1 at h:1 (the proxy http://p:1 answers with status 503: it could not connect to h:1)
          proxy from site b to site a.1      | site b gave up after waiting 2 s for site a.1 at h:1 (the proxy http://p:1 hung up without an answer)
          name lookup from site b to site a.1 | site b gave up after waiting 2 s for site a.1 at the relay h:1 (unknown host)
          relay from site b to site a.1      | site b gave up after waiting 2 s for site a.1 at the relay h:1 (Connection refused)
          relay from site b to site a.1      | site b gave up after waiting 2 s for site a.1 at the relay h:1 (the proxy http://p:1 has not connected to h:1 in 5 s)
          relay at site b                    | site b cannot use the relay at h:1: it has a different key
          link from site b to site a.1       | site b gave up after waiting 2 s for site a.1 at the relay h:1 (the relay answers, but that site has not come with this key and --name)
          TLS and key from site b to site a.1 | site a.1 at h:1 has a different key; copy one file
          TLS and key from site b to site a.1 | what listens at h:1 is not a gridspan gateway; check the address of site a.1
          link from site a.1 to site b       | the link between sites a.1 and b was down for more than 3 s (--silence): calling the relay h:1: it hung up
          MPI at site b                      | rank 3 at site b (host n1) was killed by SIGSEGV
          MPI at site b                      | site b: no MPI was found: there is no mpicc on PATH
          job                                | the job reached its time limit of 60 s
          """)
  void namesTheHop(String title, String message) {
    assertThat(Diagnosis.of(message, Sites.parse("a.1:2", "b:2"), List.of("b")))
        .extracting(Hop::title)
        .containsExactly(title);
  }

  @Test
  void namesAHopForEachSiteThatHasNotCome() {
    String message =
        "site b gave up after waiting 2 s for site a at h:1 (Connection refused) and for site c at"
            + " the relay r:1 (connected, but no answer); start every site within that time";

    assertThat(Diagnosis.of(message, Sites.parse("a:1", "b:1", "c:1"), List.of("b")))
        .extracting(Hop::title)
        .containsExactly("TCP from site b to site a", "relay from site b to site c");
  }
}

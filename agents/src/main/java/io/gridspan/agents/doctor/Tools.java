package io.gridspan.agents.doctor;

import com.sun.security.auth.module.UnixSystem;
import io.gridspan.agents.build.PortableFailure;
import io.gridspan.agents.build.WasmTools;
import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.View;
import io.gridspan.agents.slurm.Slurm;
import io.gridspan.core.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks of the programs that a portal or an agent calls, beside an MPI's. */
final class Tools {
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private final SiteEnvironment site;

  Tools(SiteEnvironment site) {
    this.site = site;
  }

  Finding setsid() {
    return absent("setsid").isEmpty()
        ? Finding.ok("setsid", "it is on PATH")
        : Finding.missing("setsid", "there is no setsid on PATH", "apt-get install util-linux");
  }

  Finding languages() {
    List<String> absent = absent("g++", "gfortran", "make");
    return absent.isEmpty()
        ? Finding.ok("languages", "g++, gfortran and make are on PATH")
        : Finding.warning(
            "languages",
            "jobs in C++, in Fortran or with a Makefile may lack " + String.join(", ", absent),
            "apt-get install "
                + String.join(" ", absent)
                + ", or name compilers in the site's settings");
  }

  Finding bubblewrap() throws InterruptedException {
    try {
      Bubblewrap.tryOut(site, new View(List.of(), List.of(), site));
      return Finding.ok("bubblewrap", "a sandbox starts");
    } catch (IOException e) {
      return Finding.warning(
          "bubblewrap",
          e.getMessage()
              + "\nWithout it, only a site's owner runs jobs outside Slurm, and only administrators' are built portably",
          absent("bwrap").isEmpty()
              ? "have user namespaces allowed: the sysctl user.max_user_namespaces, AppArmor's profile for bwrap, or the container's"
              : "apt-get install bubblewrap");
    }
  }

  Finding slurm() throws InterruptedException {
    Slurm slurm = new Slurm(site);
    List<String> absent = absent("sbatch", "squeue", "scancel", "sinfo");
    if (!absent.isEmpty() || !slurm.isConfigured()) {
      return Finding.warning(
          "slurm",
          (absent.isEmpty() ? "no slurm.conf was found" : "PATH lacks " + String.join(", ", absent))
              + ", so a site's jobs would run on this machine",
          "nothing, unless this is a cluster: then use its login node, load Slurm's module, or set SLURM_CONF");
    }
    try {
      return Finding.ok("slurm", "it answers; partitions: " + slurm.partitions().size());
    } catch (IOException e) {
      return Finding.warning(
          "slurm",
          String.valueOf(e.getMessage()),
          "ask the cluster's administrators why sinfo fails");
    }
  }

  Finding postgres() throws IOException, InterruptedException {
    Map.Entry<Integer, Path> newest = Postgres.installed(site.variables()).lastEntry();
    String otherwise = ", or set database.url to a server elsewhere";
    if (newest == null && !Postgres.bundleRunsHere()) {
      return Finding.missing(
          "postgresql",
          "there is no PostgreSQL "
              + Postgres.OLDEST
              + " or later, and the bundled one is for x86-64",
          "apt-get install postgresql" + otherwise);
    }
    if (new UnixSystem().getUid() == 0 && !hasUserNamespaces()) {
      return Finding.missing(
          "postgresql",
          "it does not run as root, and this machine forbids user namespaces",
          "start the portal as another user" + otherwise);
    }
    return Finding.ok(
        "postgresql",
        newest == null
            ? Postgres.BUNDLED + ", which comes with the portal"
            : newest.getKey() + ", in " + newest.getValue());
  }

  Finding webAssembly() throws IOException, InterruptedException {
    try {
      return Finding.ok("webassembly", WasmTools.find(site).clang() + " has all that it needs");
    } catch (PortableFailure e) {
      String[] detailAndAdvice = String.valueOf(e.getMessage()).split("; ", 2);
      return Finding.missing(
          "webassembly", detailAndAdvice[0], detailAndAdvice[detailAndAdvice.length - 1]);
    }
  }

  private boolean hasUserNamespaces() throws IOException, InterruptedException {
    return absent("unshare").isEmpty()
        && Finished.run(List.of("unshare", "--user", "true"), site.variables(), LIMIT).status()
            == 0;
  }

  private List<String> absent(String... programs) {
    return Stream.of(programs).filter(name -> site.path().find(name).isEmpty()).toList();
  }
}

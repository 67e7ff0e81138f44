package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.SlurmOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say what a site asks of Slurm for its share of a job. */
final class ShareOptions {
  @Option(
      names = "--partition",
      paramLabel = "[SITE=]NAME",
      description = "Slurm's partition, at one site or at all.")
  private List<String> partitions = new ArrayList<>();

  @Option(names = "--account", paramLabel = "[SITE=]NAME", description = "Slurm's account.")
  private List<String> accounts = new ArrayList<>();

  @Option(
      names = "--nodes",
      paramLabel = "[SITE=]COUNT",
      description = "The nodes to ask of Slurm.")
  private List<String> nodes = new ArrayList<>();

  @Option(names = "--reservation", paramLabel = "[SITE=]NAME", description = "Slurm's reservation.")
  private List<String> reservations = new ArrayList<>();

  @Option(
      names = "--begin",
      paramLabel = "[SITE=]TIME",
      description = "The earliest start, as for sbatch.")
  private List<String> begins = new ArrayList<>();

  @Option(
      names = "--sbatch",
      paramLabel = "[SITE=]OPTIONS",
      description = "Further options of sbatch, as in 'a=--qos=long --mem=4G'.")
  private List<String> sbatchOptions = new ArrayList<>();

  /** An IllegalArgumentException means a wrong call. */
  JobRequest.SiteRequest toRequest(Site site, Sites all) {
    require(
        site.address().isEmpty(),
        "the portal chooses the addresses; remove the one of site " + site.name());
    String count = valueFor(site, all, "--nodes", nodes);
    require(count.matches("[0-9]{0,9}"), "--nodes takes a number, not '" + count + "'");
    return new JobRequest.SiteRequest(
        site.name(),
        site.ranks(),
        site.mpi().map(Mpi::id).orElse(""),
        new SlurmOptions(
            valueFor(site, all, "--partition", partitions),
            valueFor(site, all, "--account", accounts),
            count.isEmpty() ? 0 : Integer.parseInt(count),
            valueFor(site, all, "--reservation", reservations),
            valueFor(site, all, "--begin", begins),
            String.join(" ", valuesFor(site, all, "--sbatch", sbatchOptions))));
  }

  private static String valueFor(Site site, Sites all, String option, List<String> given) {
    List<String> values = valuesFor(site, all, option, given);
    return values.isEmpty() ? "" : values.get(values.size() - 1);
  }

  /** Those for every site, and then the site's own, which so have the last word. */
  private static List<String> valuesFor(Site site, Sites all, String option, List<String> given) {
    List<String> common = new ArrayList<>();
    List<String> own = new ArrayList<>();
    for (String value : given) {
      String[] parts = value.split("=", 2);
      if (parts.length == 1 || value.stripLeading().startsWith("-")) {
        common.add(value);
        continue;
      }
      require(
          all.indexOf(parts[0]) >= 0,
          option + " names the site '" + parts[0] + "', which is not among the --site options");
      if (parts[0].equals(site.name())) {
        own.add(parts[1]);
      }
    }
    common.addAll(own);
    return common;
  }
}

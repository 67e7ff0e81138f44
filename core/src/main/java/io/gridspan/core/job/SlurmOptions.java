package io.gridspan.core.job;

import io.gridspan.core.Texts;

/**
 * What to ask of Slurm. Empty text and zero leave the choice to the site, and then to Slurm.
 *
 * @param begin a time in any form that {@code sbatch --begin} takes
 * @param options further options of sbatch, split as by {@link Words}
 */
public record SlurmOptions(
    String partition, String account, int nodes, String reservation, String begin, String options) {
  public static final SlurmOptions NONE = new SlurmOptions("", "", 0, "", "", "");

  public SlurmOptions {
    partition = Texts.line(partition, "the partition", 200);
    account = Texts.line(account, "the account", 200);
    Texts.number(nodes, "the number of nodes", 0, Site.MAX_RANKS);
    reservation = Texts.line(reservation, "the reservation", 200);
    begin = Texts.line(begin, "the begin time", 100);
    options = Texts.line(options, "the further Slurm options", 8192);
    Words.split(options);
  }

  /** A job's options over its site's. Further options add up, and sbatch lets the later win. */
  public SlurmOptions over(SlurmOptions site) {
    return new SlurmOptions(
        partition.isEmpty() ? site.partition : partition,
        account.isEmpty() ? site.account : account,
        nodes == 0 ? site.nodes : nodes,
        reservation.isEmpty() ? site.reservation : reservation,
        begin.isEmpty() ? site.begin : begin,
        site.options + " " + options);
  }
}

/**
 * @typedef {{from: string, to: string, payloadBytes: number}} Totals
 * @typedef {{job: number, name: string, relayed: boolean, sites: string[], links: Totals[]}} LiveJob
 * @typedef {{job: LiveJob, ends: [string, string], rates: [number, number] | null}} Link
 *     the rates are those from each end to the other, once two readings have been seen
 */

/** Sites report at their own pace, so a rate is taken over several readings. */
const WINDOW_MS = 7000;

/** Turns the totals of running jobs into the rates of their links. */
export class Rates {
  /** @type {{at: number, jobs: LiveJob[]}[]} */
  #readings = [];

  /**
   * @param {LiveJob[]} jobs
   * @param {number} at in milliseconds
   * @returns {Link[]}
   */
  update(jobs, at) {
    const earlier = this.#readings.filter((reading) => at - reading.at < WINDOW_MS);
    this.#readings = [...earlier, { at, jobs }];
    return jobs.flatMap((job) => {
      const first = earlier.find((reading) => reading.jobs.some((old) => old.job === job.job));
      const then = first?.jobs.find((old) => old.job === job.job);
      return pairs(job.sites).map(([one, other]) => {
        /** @type {Link} */
        const link = { job, ends: [one, other], rates: null };
        if (first && then) {
          const seconds = (at - first.at) / 1000;
          link.rates = [
            (sent(job, one, other) - sent(then, one, other)) / seconds,
            (sent(job, other, one) - sent(then, other, one)) / seconds,
          ];
        }
        return link;
      });
    });
  }
}

/** @param {string[]} sites */
function pairs(sites) {
  return sites.flatMap((one, index) => sites.slice(index + 1).map((other) => [one, other]));
}

/**
 * @param {LiveJob} job
 * @param {string} from
 * @param {string} to
 */
function sent(job, from, to) {
  return job.links.find((link) => link.from === from && link.to === to)?.payloadBytes ?? 0;
}

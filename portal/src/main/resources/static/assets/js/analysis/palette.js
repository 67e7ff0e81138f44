/** The colours of regions: warm ones for MPI, cool ones for the rest. */

const WARM = '#e5645b #f5a742 #d98ac9 #f2d35c #c98455 #ffb3ab #e8799c #f08337 #e6c49a #c9a227';
const COOL =
  '#5b9bd9 #5fb877 #53c3c9 #9b8fe0 #a9cf6b #a3c9f0 #3fa394 #c5b9f2 #8ba3b8 #a5dfc0 #7fa84a #7e93f0 #8fdcf0 #b6c2c9';

/** @param {string} name */
function hash(name) {
  let sum = 0;
  for (let at = 0; at < name.length; at++) {
    sum = (sum * 31 + name.charCodeAt(at)) >>> 0;
  }
  return sum;
}

/** A name has the same colour in most traces, but those that are asked for first all differ. */
export class Palette {
  /** @type {Map<string, string>} */
  #colours = new Map();
  /** @type {Set<string>} */
  #taken = new Set();

  #others;

  /** @param {boolean} hasMpi without it, the warm colours are free for other regions */
  constructor(hasMpi) {
    this.#others = hasMpi ? COOL : `${COOL} ${WARM}`;
  }

  /** @param {{name: string, mpi: boolean}} region */
  of({ name, mpi }) {
    let colour = this.#colours.get(name);
    if (!colour) {
      const family = (mpi ? WARM : this.#others).split(' ');
      const first = hash(name) % family.length;
      const choices = [...family.slice(first), ...family.slice(0, first)];
      colour = choices.find((choice) => !this.#taken.has(choice)) ?? choices[0];
      this.#colours.set(name, colour);
      this.#taken.add(colour);
    }
    return colour;
  }
}

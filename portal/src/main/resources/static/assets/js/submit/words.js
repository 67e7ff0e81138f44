/** Reads the text fields that the API takes as a list and a map. */

/** What the user must mend in the form. */
export class Slip extends Error {
  /**
   * @param {string} message
   * @param {string} [field] the id of the field to mend
   */
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/**
 * Splits a line as a POSIX shell does, but expands nothing.
 * @param {string} line
 */
export function splitArguments(line) {
  const part = /(\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"])|(.)/gs;
  /** @type {string[]} */
  const words = [];
  let inWord = false;
  for (const [, space, single, double, escaped, plain, stray] of line.matchAll(part)) {
    if (stray) {
      throw new Slip(`a ${stray} is not closed in the arguments`, 'arguments');
    }
    if (!space) {
      const text = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain;
      words.push((inWord ? words.pop() : '') + text);
    }
    inWord = !space;
  }
  return words;
}

/**
 * Takes NAME=VALUE lines, also as they stand in a script: with export, quotes and comments.
 * @param {string} text
 */
export function readEnvironment(text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  return Object.fromEntries(
    lines
      .filter((line) => line !== '' && !line.startsWith('#'))
      .map((line) => {
        const [, name, value] = /^(?:export\s+)?([^=\s]+)\s*=\s*(.*)$/.exec(line) ?? [];
        if (name === undefined) {
          throw new Slip(`a line of the environment is NAME=VALUE, not '${line}'`, 'environment');
        }
        return [name, value.replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2')];
      }),
  );
}

/**
 * Adds lines of KEY = VALUE to the metadata of other fields.
 * @param {string} text
 * @param {Record<string, string>} fields
 */
export function parseMetadata(text, fields) {
  const all = new Map(Object.entries(fields));
  for (const line of text.split(/\r\n?|\n/).map((raw) => raw.trim())) {
    if (line === '' || /^[#;]/.test(line)) {
      continue;
    }
    const [, key, value] = /^([^=:]+?)\s*[=:]\s*(.*)$/s.exec(line) ?? [];
    if (key === undefined) {
      throw new Slip(`other metadata takes lines of KEY = VALUE, not '${line}'`, 'others');
    }
    if (all.has(key) && all.get(key) !== value) {
      throw new Slip(`${key} is given twice`, 'others');
    }
    all.set(key, value);
  }
  return Object.fromEntries(all);
}

/** Turns what was dropped or picked into files with their paths in the job's folder. */
import { Slip } from './words.js';

/** @typedef {{path: string, file: File}} Picked */

export const MAX_FILES = 10_000;
const CLUTTER = /(^|\/)(\.git|\.svn|\.hg|\.DS_Store|__MACOSX)(\/|$)/;
const BUILT = /^(GNU)?makefile$|\.(c|cc|cpp|cxx|c\+\+|f|for|f77|f90|f95|f03|f08)$/i;

/** @param {number} number */
export function checkCount(number) {
  if (number > MAX_FILES) {
    throw new Slip(`one upload may have ${MAX_FILES} files; leave some out`);
  }
}

/**
 * @param {Iterable<File>} files
 * @returns {Picked[]}
 */
export function fromInput(files) {
  return [...files]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !CLUTTER.test(path));
}

/** @param {DataTransfer} dropped */
export async function fromDrop(dropped) {
  // The items are gone after the first await.
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  /** @type {Picked[]} */
  const found = entries.length > 0 ? [] : fromInput(dropped.files);
  for (const entry of entries) {
    await walk(entry, found);
  }
  return found;
}

/**
 * @param {FileSystemEntry} entry
 * @param {Picked[]} found
 */
async function walk(entry, found) {
  if (CLUTTER.test(entry.name)) {
    return;
  }
  if (entry.isFile) {
    const file = await new Promise((done, fail) =>
      /** @type {FileSystemFileEntry} */ (entry).file(done, fail),
    );
    checkCount(found.push({ path: entry.fullPath.slice(1), file }));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (some.length === 0) {
      return;
    }
    for (const child of some) {
      await walk(child, found);
    }
  }
}

/**
 * A project's own folder is dropped, as an archive's is, so that its Makefile is at the top. Data
 * keeps its folder, since arguments name it.
 * @template {{path: string}} T
 * @param {T[]} added
 * @param {string[]} present the paths that the job already has
 * @returns {T[]}
 */
export function unwrap(added, present) {
  const top = added[0]?.path.replace(/[^/]*$|(?<=\/).*/, '') ?? '';
  const inside = added.map((one) => ({ ...one, path: one.path.slice(top.length) }));
  const isProject =
    added.every(({ path }) => path.startsWith(top)) && inside.some(({ path }) => BUILT.test(path));
  const isPickedAgain = inside.some(({ path }) => BUILT.test(path) && present.includes(path));
  return isProject && (isPickedAgain || !present.some((path) => BUILT.test(path))) ? inside : added;
}

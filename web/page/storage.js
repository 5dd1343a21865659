// What survives a reload. A browser may refuse to store anything, and the page then works without.
//
// The last two puzzles are kept, so that a stray paste costs no game. They go to localStorage,
// which has them at once, even if the page is closed in the next instant. Only their pictures,
// which are too large for it, go to IndexedDB. Version 1 kept its one puzzle there whole.
// Version 2 differs in the text of a game, which web/stored.py still reads, and in its views.

const PUZZLES = "tokivision 3 puzzles";
const VERSION_2_PUZZLES = "tokivision 2 puzzles";
const VERSION_1_PUZZLE = "last";
// A setting is stored as it was in version 1.
const keyOf = (setting) => `tokivision 1 ${setting}`;

function write(key, value, area = "localStorage") {
  try {
    // If the new value is then refused, no stale one is left to be taken for it.
    globalThis[area].removeItem(key);
    globalThis[area].setItem(key, JSON.stringify(value));
  } catch (error) {
    console.warn(error);
  }
}

function read(key, area = "localStorage") {
  try {
    return JSON.parse(globalThis[area].getItem(key));
  } catch {
    return null;
  }
}

export const remember = (setting, value) => write(keyOf(setting), value);
export const recall = (setting) => read(keyOf(setting));

// Each tab knows its own puzzle, so that a reload never brings another tab's, or an older one.
export const markShown = (id) => write(keyOf("shown"), id, "sessionStorage");
export const shownId = () => read(keyOf("shown"), "sessionStorage");

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function withStore(use) {
  try {
    // Safari drops a connection while its page is in the background, so none is kept.
    const opening = indexedDB.open("tokivision");
    opening.onupgradeneeded = () => opening.result.createObjectStore("puzzles");
    const database = await outcome(opening);
    const store = database.transaction("puzzles", "readwrite").objectStore("puzzles");
    database.close();
    return await use(store);
  } catch (error) {
    console.warn(error);
  }
}

/** A puzzle that has no view in the page's language is asked for again. */
const storedPuzzles = () =>
  read(PUZZLES) ?? read(VERSION_2_PUZZLES)?.map(({ view, language, ...puzzle }) => puzzle) ?? [];

export function keepPuzzle({ picture = null, ...puzzle }) {
  const before = storedPuzzles();
  const kept = [puzzle, ...before.filter(({ id }) => id !== puzzle.id)].slice(0, 2);
  write(PUZZLES, kept);
  if (read(VERSION_2_PUZZLES)) write(VERSION_2_PUZZLES, null);
  if (before.every(({ id }) => id !== puzzle.id)) keepPicture(puzzle.id, picture, kept[1]?.id);
}

/** Every other picture goes, but for that of the earlier puzzle. */
async function keepPicture(id, picture, earlier = VERSION_1_PUZZLE) {
  // Safari's private windows store bytes, and refuse a Blob.
  const bytes = await picture?.arrayBuffer();
  await withStore(async (store) => {
    for (const key of await outcome(store.getAllKeys())) {
      if (key !== earlier) store.delete(key);
    }
    if (bytes) store.put(bytes, id);
  });
}

/** The last first. still.js says what a puzzle holds. Its picture may have been lost. */
export async function keptPuzzles() {
  const kept = storedPuzzles();
  await withStore(async (store) => {
    for (const puzzle of kept) {
      const bytes = await outcome(store.get(puzzle.id));
      puzzle.picture = bytes && new Blob([bytes]);
    }
    const old = (await outcome(store.get(VERSION_1_PUZZLE)))?.puzzle;
    if (old && kept.every(({ id }) => id !== old.id)) kept.push(fromVersion1(old));
  });
  return kept;
}

function fromVersion1(puzzle) {
  const place = recall("place");
  const options = { ...puzzle.options, at: place?.id === puzzle.id ? place.step : 0 };
  return { ...puzzle, route: puzzle.picture ? "picture" : "typed", options };
}

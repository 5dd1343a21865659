// A source is where the guide's views come from, and where its changes go. This one is a picture
// or typed text. Its game comes with each view and goes back with each change, unread.

import * as backend from "./backend.js";
import { inTurn } from "./dom.js";
import { language } from "./language.js";
import { keepPuzzle } from "./storage.js";

/**
 * `puzzle` has an `id`, a `route`, and a `picture` or a `text`. It also has the `options` to start
 * a game with or, once it has been stored, its `game` and last `view`, in a `language`.
 */
export function still(puzzle, onView) {
  const { id, route, picture, text } = puzzle;
  const pictureUrl = picture && URL.createObjectURL(picture);
  let { game, options } = puzzle;
  let open = true;

  const change = inTurn(async (what) => {
    // Only another number of slots needs the picture to be read again.
    const content = game && !what.count ? "" : (picture ?? text);
    const asked = { ...(game ? { game } : options), ...what };
    const { result, ...view } = await backend.ask(route, asked, content);
    if (!open) return;
    game = view.game;
    if (game) keepPuzzle({ id, route, picture, text, game, view, language });
    onView(view);
  });

  function close() {
    open = false;
    if (pictureUrl) URL.revokeObjectURL(pictureUrl);
  }

  const report =
    picture && ((what) => backend.ask("report", { game: game ?? "", ...what }, picture));

  return { id, picture, pictureUrl, text, change, report, close };
}

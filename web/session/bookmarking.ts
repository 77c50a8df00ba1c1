// Keeps up the way back to the open document, for a reload and for the browser's history.
import { encodeSaved, weightsInUse } from "#client";
import { debounce } from "../base/activity.ts";
import type { Keeping } from "./keeping.ts";
import { positionOf } from "./model/position.ts";
import { sizeOf } from "./model/work.ts";
import type { Context } from "./state.ts";
import type { Bookmark } from "./storage/bookmark.ts";
import type { WorkStorage } from "./storage/storage.ts";

/** Browsers limit how often an entry of their history may change. */
const PAUSE_MS = 300;
/** The largest document that a bookmark holds itself. */
const MAX_INLINE = 2 ** 20;
const POSITION_PARTS = ["chosen", "comparison", "view", "picked"] as const;

export function createBookmarking(context: Context, storage: WorkStorage | null, keeping: Keeping) {
  const { get, set, subscribe } = context;
  const isUnwanted = (): boolean => get().unkept === "off" || get().unkept === "deleted";

  function bookmarkNow(): Bookmark {
    const { work, run } = get();
    const { id, document, name } = work;
    if (isUnwanted()) return { id };
    const entry = keeping.openEntry();
    const bookmark = { id, key: entry?.key, position: positionOf(run) };
    if (keeping.isWritten() || sizeOf(document) > MAX_INLINE || weightsInUse(document))
      return bookmark;
    const saved = encodeSaved({ document, step: null });
    return { ...bookmark, saved, name, revision: entry?.revision };
  }

  const marking = debounce(() => {
    const bookmark = bookmarkNow();
    if (JSON.stringify(bookmark) === JSON.stringify(get().bookmark)) return;
    set({ bookmark });
    const { key, position } = bookmark;
    storage?.writeTab(position ? bookmark : null);
    if (key && position)
      keeping.inTurn(async () => storage?.writePosition(key, position)).catch(() => {});
  }, PAUSE_MS);

  function markNow(): void {
    if (!storage) return;
    marking.schedule();
    marking.flush();
  }

  subscribe(({ run }, previous) => {
    if (storage && POSITION_PARTS.some((part) => run[part] !== previous.run[part]))
      marking.schedule();
  });

  return {
    markNow,
    /** Goes by where the open document is kept now. Most keys change nothing in that. */
    update(): void {
      const { work, bookmark, unkept } = get();
      if (bookmark?.id !== work.id || !bookmark.position || isUnwanted()) markNow();
      else if (unkept) marking.schedule();
      else if (bookmark.saved !== undefined || bookmark.key !== keeping.openEntry()?.key) markNow();
    },
  };
}

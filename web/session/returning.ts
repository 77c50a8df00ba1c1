// Goes back to a document that is in storage or in a bookmark.
import { type Document, decodeSaved } from "#client";
import { errorText } from "../base/format.ts";
import type { Documents } from "./documents.ts";
import type { Keeping } from "./keeping.ts";
import { blank, isSameDocument, newId, type Opening } from "./model/work.ts";
import type { Opener } from "./opening.ts";
import type { Context } from "./state.ts";
import { type Bookmark, parseBookmark } from "./storage/bookmark.ts";
import type { WorkStorage } from "./storage/storage.ts";

interface Parts {
  keeping: Keeping;
  opener: Opener;
  documents: Documents;
  examples: Opening[];
}

export function createReturning(context: Context, storage: WorkStorage | null, parts: Parts) {
  const { get, notify } = context;
  const { keeping, opener, documents, examples } = parts;
  /** Counts moves through the history. One that is overtaken opens nothing. */
  let moves = 0;

  const stockOf = (document: Document): Opening | undefined =>
    [blank(), ...examples].find((stock) => isSameDocument(stock.document, document));

  /** Returns the function that opens it, or nothing if it is gone. */
  async function fetch({ key, saved, revision, position, ...known }: Partial<Bookmark>) {
    const reading = keeping.inTurn(async () =>
      key === undefined ? undefined : storage?.read(key),
    );
    const stored = await (saved === undefined ? reading : reading.catch(() => undefined));
    const text = saved ?? stored?.text;
    if (text === undefined) return undefined;
    const { document, step, view } = decodeSaved(text, stored?.weights);
    const entry =
      saved === undefined || stored?.entry.revision === revision ? stored?.entry : undefined;
    const facts = (!stored && stockOf(document)) || { name: known.name ?? entry?.name };
    const where = position ?? entry?.position ?? { step, view };
    return () => {
      // Were one entry open as two works, going back to the older would make a copy.
      const held = entry && saved === undefined ? keeping.idOf(entry) : undefined;
      if (held !== undefined) return opener.resume(held);
      const id = known.id ?? newId();
      if (entry) keeping.adopt(id, document, entry);
      opener.begin({ ...facts, document, ...where }, id);
    };
  }

  async function findKept(from: WorkStorage, ...bookmarks: (Bookmark | undefined)[]) {
    await from.migrate().catch((error) => {
      const text = `Could not take over the documents of the previous release, which stay where they are. ${errorText(error)}`;
      notify({ topic: "library", text, problem: true });
    });
    const [latest] = await from.list().catch(() => []);
    for (const bookmark of [...bookmarks, latest && { key: latest.key }]) {
      const open = bookmark && (await fetch(bookmark).catch(() => undefined));
      if (open) return { bookmark, open };
    }
    return undefined;
  }

  return {
    fetch,
    transitions: {
      /**
       * Opens the document of this entry of the browser's history, or else this tab's, or else the
       * latest of any tab, or else the first example. Returns whether it was the entry's.
       */
      async restore(historyState: unknown): Promise<boolean> {
        const [entry, tab] = [parseBookmark(historyState), storage?.readTab()];
        // The tab's own is written later, as it is being left.
        const ofEntry = entry && tab?.id === entry.id ? tab : entry;
        const keeps = storage && !get().preferences.keepNothing;
        const found = keeps ? await findKept(storage, ofEntry, tab) : undefined;
        if (found) found.open();
        else opener.begin(examples[0] ?? blank());
        return !!found && found.bookmark === ofEntry;
      },
      /** Opens the document of an entry of the browser's history. False if that has none. */
      async returnTo(historyState: unknown): Promise<boolean> {
        const move = ++moves;
        const bookmark = parseBookmark(historyState);
        if (!bookmark) return false;
        const { id } = bookmark;
        if (id === get().work.id) return true;
        const open = opener.canResume(id)
          ? () => opener.resume(id)
          : await fetch(bookmark).catch(() => undefined);
        if (open && move === moves)
          documents.switchUndoably("Went to another page of the history", open, { quietly: true });
        return !!open;
      },
    },
  };
}

export type Returning = ReturnType<typeof createReturning>;

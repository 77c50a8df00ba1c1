// The page's one session: a document, its run and what the user is looking at. Panes show its
// state and call its transitions. It knows nothing of React or the DOM.
import { createStore } from "zustand/vanilla";
import { type Engine, encodeSavedFile, Language, type Shared } from "#client";
import { createBookmarking } from "./bookmarking.ts";
import { createChecking } from "./checking.ts";
import { createDocuments } from "./documents.ts";
import { createImporting } from "./importing.ts";
import { createKeeping } from "./keeping.ts";
import { createLibrary } from "./library.ts";
import { createLogs } from "./logs.ts";
import { positionOf, screenAt } from "./model/position.ts";
import { parsePreferences } from "./model/preferences.ts";
import { blank, isSameDocument, type Opening } from "./model/work.ts";
import { createNotices } from "./notices.ts";
import { createOpening } from "./opening.ts";
import { createReducing } from "./reducing.ts";
import { createRenaming } from "./renaming.ts";
import { createRetrying } from "./retrying.ts";
import { createReturning } from "./returning.ts";
import { createRunning } from "./running.ts";
import { createSelecting } from "./selecting.ts";
import { type Context, checkOf, isSplit, type State, selectedStep } from "./state.ts";
import type { WorkStorage } from "./storage/storage.ts";
import { createViewing } from "./viewing.ts";

interface Options extends Pick<Context, "differ" | "limits"> {
  /** Whether each run is checked. */
  checks: boolean;
  /** A first visit opens the first. None of them is kept until it is edited. */
  examples: Opening[];
}

function initialState(storage: WorkStorage | null): State {
  const { document, step } = blank();
  return {
    work: { id: "", document, isOwn: false },
    run: screenAt("", { step }),
    log: null,
    pinned: null,
    check: { of: null, result: null, effort: 1 },
    reduction: null,
    history: [],
    undone: null,
    revealed: null,
    request: null,
    notices: [],
    preferences: storage?.readPreferences() ?? parsePreferences({}),
    unkept: null,
    unkeptEarlier: null,
    bookmark: null,
    saved: [],
  };
}

/** Without storage, as in an embed, nothing is read or kept. Nothing runs until `start`. */
export function createSession(engine: Engine, storage: WorkStorage | null, options: Options) {
  const { differ, limits, checks, examples } = options;
  const store = createStore<State>(() => initialState(storage));
  const { getState: get, setState: set, subscribe } = store;
  const notices = createNotices({ get, set });
  const context: Context = { engine, differ, limits, get, set, subscribe, ...notices };

  const checking = createChecking(context);
  const running = createRunning(context, () => checks && checking.restart());
  const logs = createLogs(context);
  const keeping = createKeeping(context, storage, () => bookmarking.update());
  const bookmarking = createBookmarking(context, storage, keeping);
  const { markNow } = bookmarking;
  const opener = createOpening(context, { running, checking, logs, keeping, markNow });
  const onEdit = (): void => {
    checking.abort();
    running.runSoon();
  };
  const documents = createDocuments(context, { opener, logs, onEdit });
  const returning = createReturning(context, storage, { keeping, opener, documents, examples });
  const library = createLibrary(context, storage, { keeping, returning, logs, documents });
  /** Its worker starts with the first question. */
  const language = new Language(engine.lane("language"));
  const selecting = createSelecting(context);
  const { viewAgain, ...viewing } = createViewing(context);

  /** What a link holds. It leaves nothing to the page or to the reader's preferences. */
  function shared(): Shared {
    // A log that covers the document is no part of it.
    const state = { ...get(), log: null };
    const view = { ...state.run.view, split: isSplit(state) };
    const position = positionOf({ ...state.run, view });
    const step = position.step ?? selectedStep(state)?.id ?? null;
    return { document: state.work.document, ...position, step };
  }

  return {
    engine,
    differ,
    language,
    getState: get,
    subscribe,
    ...notices,
    ...documents.transitions,
    ...createRenaming(context, documents, language),
    ...createImporting(context, documents, logs),
    ...createReducing(context, documents),
    ...logs,
    ...running.transitions,
    ...selecting,
    ...viewing,
    ...createRetrying(context, { running, checking, logs, viewAgain }),
    ...checking.transitions,
    ...returning.transitions,
    ...library,

    /** As `open`, but with no word of undoing where there is nothing to go back to. */
    openLink(opening: Opening, label: string): void {
      const { isOwn, document } = get().work;
      const quietly = !isOwn || isSameDocument(document, opening.document);
      const begin = (): void => opener.begin(opening);
      if (!storage || (quietly && !running.isStarted())) begin();
      else documents.switchUndoably(label, begin, { quietly });
    },
    shared,
    /** A file that opens with all that a link restores, and with any weights. */
    saveAsFile(): Blob {
      keeping.noteExported(get().work.document);
      return encodeSavedFile(shared());
    },
    /** Writes what is not written yet. Returns whether closing the tab now would lose work. */
    prepareToLeave(): boolean {
      keeping.flush();
      // A write may not outlive the page, but the tab's bookmark does.
      markNow();
      return keeping.isAtRisk();
    },
    toggleSplit(): void {
      const split = !isSplit(get());
      library.prefer({ split });
      selecting.setView({ split: null });
    },
    /** Opens the Check tab, on the step to blame if there is one. */
    showCheck(): void {
      const step = checkOf(get(), get().run.current?.run)?.step;
      if (typeof step === "number") selecting.select(step);
      selecting.setView({ tab: "Check" });
    },
  };
}

export type Session = ReturnType<typeof createSession>;

// Keeps the open document in storage as it changes, and knows when it could not.
import { type Document, savedParts } from "#client";
import { debounce, whileBusy } from "../base/activity.ts";
import { type Position, positionOf } from "./model/position.ts";
import { replacesMost, sizeOf, type Work } from "./model/work.ts";
import type { Context, Unkept } from "./state.ts";
import type { Entry, WorkStorage } from "./storage/storage.ts";
import { summarize } from "./storage/summary.ts";

/** A small document is written at every key. Writing a large one would hold up the typing. */
const PAUSE = { charactersPerMs: 4000, mostMs: 1000 };

/** What has become of one work. */
interface Slot {
  /** The version that was last written, or that could not be. */
  document: Document;
  entry?: Entry;
  /** Why that version could not be written. */
  failure?: Exclude<Unkept, "deleted">;
  /** Another tab may have written over the entry. */
  isInDoubt?: boolean;
  /** The user deleted the entry, so only an edit is written. */
  isDeleted?: boolean;
  /** The entry is from an earlier visit, or from another tab. */
  isInherited?: boolean;
}

/** `onSettled` is called whenever more is known of where a document is kept. */
export function createKeeping(
  context: Context,
  storage: WorkStorage | null,
  onSettled: () => void,
) {
  const { get, set, subscribe } = context;
  const slots = new Map<string, Slot>();
  /** The last version of each work that is waiting for its turn, or is being written. */
  const waiting = new Map<string, { work: Work; position: Position }>();
  /** The versions that the user has saved as a file. */
  const exported = new WeakSet<Document>();
  let queue: Promise<unknown> = Promise.resolve();
  let askedToPersist = false;

  /** Storage is changed by one task at a time. */
  function inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = whileBusy(queue.then(task));
    queue = result.catch(() => {});
    return result;
  }

  const openSlot = (): Slot | undefined => slots.get(get().work.id);

  /** Whether the user wants it kept, though it is only in this tab's memory. */
  const isOnlyHere = (slot?: Slot): boolean => !!slot?.failure && !slot.isDeleted;

  function isDue({ id, document, isOwn }: Work): boolean {
    const slot = slots.get(id);
    return isOwn && (slot?.document !== document || (!!slot.isInDoubt && !slot.isDeleted));
  }

  function report(): void {
    const { work, preferences, ...state } = get();
    const { isDeleted, failure = null } = openSlot() ?? {};
    const unkept = preferences.keepNothing ? "off" : isDeleted ? "deleted" : failure;
    const unkeptEarlier =
      [...slots.keys()].find((id) => id !== work.id && isOnlyHere(slots.get(id))) ?? null;
    if (unkept !== state.unkept || unkeptEarlier !== state.unkeptEarlier)
      set({ unkept, unkeptEarlier });
    onSettled();
  }

  async function write(work: Work, position: Position, to: WorkStorage): Promise<Slot> {
    const { id, document, name } = work;
    const slot = slots.get(id);
    // Who pastes other IR over what the page opened with does not mean to lose that.
    const startsOver = slot?.isInherited && replacesMost(slot.document.payload, document.payload);
    const { entry: own, isInherited } = (!startsOver && slot) || {};
    if (get().preferences.keepNothing) return { document, entry: own, failure: "off" };
    const isEdit = !!slot && slot.document !== document;
    const summary = summarize(work, slot && { document: slot.document, detail: own?.detail });
    const time = own && !isEdit && !slot?.failure ? own.time : Date.now();
    try {
      const { text, weights } = savedParts({ document, step: null });
      const facts = { ...summary, name, time, position };
      const entry = await to.write(text, facts, { own, isEdit, weights });
      // Firefox asks the user, which reading a link is no reason for.
      if (!askedToPersist && (isEdit || name !== undefined)) {
        askedToPersist = true;
        to.persist();
      }
      return { document, entry, isInherited };
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      return { document, entry: own, isInherited, failure: isFull ? "full" : "disabled" };
    }
  }

  const saving = debounce(
    () => {
      const { work, run } = get();
      if (!storage || !work.isOwn) return;
      const version = { work, position: positionOf(run) };
      const isLast = (): boolean => waiting.get(work.id) === version;
      waiting.set(work.id, version);
      void inTurn(async () => {
        if (isLast() && isDue(work)) {
          slots.set(work.id, await write(work, version.position, storage));
          report();
        }
        if (isLast()) waiting.delete(work.id);
      });
    },
    () => Math.min(sizeOf(get().work.document) / PAUSE.charactersPerMs, PAUSE.mostMs),
  );

  /** Has the open document written again, even if it has not changed. */
  function confirm(): void {
    const slot = openSlot();
    if (slot) slot.isInDoubt = true;
    saving.schedule();
    saving.flush();
  }

  const slotsOf = (key: string): Slot[] =>
    [...slots.values()].filter(({ entry }) => entry?.key === key);

  subscribe(({ work }, previous) => {
    if (!storage || work === previous.work) return;
    if (work.id === previous.work.id) return saving.schedule();
    // What an example began as tells which line its first edit changed.
    const slot = work.isOwn ? slots.get(work.id) : { document: work.document };
    // It goes last, so that going back to an unkept document comes to each in turn.
    slots.delete(work.id);
    if (slot) slots.set(work.id, slot);
    report();
    confirm();
  });

  return {
    flush: saving.flush,
    inTurn,
    /** Makes an entry that of a work which is about to be opened. */
    adopt(id: string, document: Document, entry: Entry): void {
      slots.set(id, { document, entry, isInherited: true });
    },
    /** Calls `drop` once that work has been written, unless it could not be or is wanted again. */
    forget(id: string, drop: () => boolean): void {
      void inTurn(async () => {
        if (!isOnlyHere(slots.get(id)) && drop()) slots.delete(id);
      });
    },
    openEntry: (): Entry | undefined => openSlot()?.entry,
    /** Whether storage has the open document as it is now. */
    isWritten: (): boolean => get().work.isOwn && !get().unkept && !isDue(get().work),
    /** The work of this tab that has that version of an entry, or a later one. */
    idOf: ({ revision }: Entry): string | undefined =>
      [...slots].find(([, { entry }]) => entry?.revision === revision)?.[0],

    /** An entry has been written by another tab, or its deletion undone. */
    hearWritten(key: string): void {
      for (const slot of slotsOf(key)) slot.isDeleted = false;
      if (openSlot()?.entry?.key === key) confirm();
      report();
    },
    hearDeleted(key: string): void {
      // An earlier document's unwritten edits are not what the user chose to delete.
      for (const slot of slotsOf(key)) slot.isDeleted ||= slot === openSlot() || !slot.failure;
      // There may be room now.
      if (isOnlyHere(openSlot())) confirm();
      report();
    },
    /** The user has chosen to keep nothing, or to keep work again. */
    hearChoice(): void {
      const slot = openSlot();
      if (slot && !get().preferences.keepNothing) slot.isDeleted = false;
      confirm();
      report();
    },

    noteExported: (document: Document): void => void exported.add(document),
    /** Whether closing the tab now would lose work. */
    isAtRisk(): boolean {
      const open = openSlot();
      const unkept = [...slots.values()].filter(
        (slot) => isOnlyHere(slot) || (slot === open && slot.isDeleted),
      );
      const unwritten = [...waiting.values()].map(({ work }) => work).filter(isDue);
      return [...unkept, ...unwritten].some(({ document }) => !exported.has(document));
    },
  };
}

export type Keeping = ReturnType<typeof createKeeping>;

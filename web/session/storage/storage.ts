// One copy of the site's place in the browser. Documents are in IndexedDB, which all its tabs
// share. A tab's bookmark and the preferences are small, and are read and written at once.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { encodeSaved, type Weights } from "#client";
import type { Position } from "../model/position.ts";
import { type Preferences, parsePreferences } from "../model/preferences.ts";
import { newId } from "../model/work.ts";
import * as old from "./autosaves-1.ts";
import { type Bookmark, parseBookmark } from "./bookmark.ts";
import { type Summary, summarize } from "./summary.ts";

/** What is listed of a document. */
export interface Entry extends Summary {
  key: string;
  /** Changes with its text. */
  revision: string;
  size: number;
  time: number;
  name?: string;
  position: Position;
  weightsId?: string | undefined;
  /** Where release 0.1 has it. */
  oldKeys?: string[];
}

export interface Stored {
  entry: Entry;
  /** As in a saved file. */
  text: string;
  weights: Blob | undefined;
}

/** What another tab has done. Without a key, it has changed the preferences. */
export interface News {
  key?: string;
  isDeleted?: boolean;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  /** And any weights. A new store would lock out the tabs that have an earlier release. */
  texts: { key: string; value: string | Blob };
  /** For each slot of release 0.1, the time of the version that was taken over. */
  migrated: { key: string; value: number };
}

export interface Surroundings {
  prefix: string;
  /** Tells the copies of the site on one origin apart. */
  path: string;
  /** These throw where the browser withholds them. */
  local(): Storage;
  tab(): Storage;
  /** Asks the browser not to clear the storage when it is short of space. */
  persist(): void;
}

const weightsKey = (key: string): string => `${key} weights`;

/** Storage that does not work is reported when there is a document to keep. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Every method that returns a promise rejects when storage is full or disabled. */
export class WorkStorage {
  readonly persist: () => void;
  readonly #around: Surroundings;
  readonly #name: string;
  readonly #channel: BroadcastChannel;
  #opened: Promise<IDBPDatabase<Schema>> | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#name = `${around.prefix} ${around.path}`;
    this.#channel = new BroadcastChannel(this.#name);
    this.persist = around.persist;
  }

  onNews(listener: (news: News) => void): void {
    this.#channel.onmessage = ({ data }) => listener(data);
  }

  readPreferences(): Preferences {
    const { local } = this.#around;
    return parsePreferences(
      attempt(
        () => JSON.parse(local().getItem(this.#name) ?? "null") ?? old.readOldPreferences(local()),
      ),
    );
  }

  writePreferences(preferences: Preferences): void {
    attempt(() => this.#around.local().setItem(this.#name, JSON.stringify(preferences)));
    this.#tell({});
  }

  readTab(): Bookmark | undefined {
    const { tab, prefix } = this.#around;
    return attempt(
      () =>
        parseBookmark(JSON.parse(tab().getItem(this.#name) ?? "null")) ??
        old.readOldTab(tab(), prefix),
    );
  }

  writeTab(bookmark: Bookmark | null): void {
    const { tab, prefix } = this.#around;
    attempt(() => {
      // If the write fails, a reload must not open an older document.
      tab().removeItem(this.#name);
      old.removeOldTab(tab(), prefix);
      if (bookmark) tab().setItem(this.#name, JSON.stringify(bookmark));
    });
  }

  /** Newest first. */
  async list(): Promise<Entry[]> {
    return (await (await this.#database()).getAll("entries")).sort((a, b) => b.time - a.time);
  }

  async read(key: string): Promise<Stored | undefined> {
    const both = (await this.#database()).transaction(["entries", "texts"]);
    const entry = await both.objectStore("entries").get(key);
    const text = await both.objectStore("texts").get(key);
    const weights = (await both.objectStore("texts").get(weightsKey(key))) as Blob | undefined;
    return entry && typeof text === "string" ? { entry, text, weights } : undefined;
  }

  /**
   * Writes over `own`, unless another tab has done so since. The text then gets an entry of its
   * own, as a new document does, unless there is one with the very same text. An edit never joins
   * such a twin, which the next edit would write over.
   */
  async write(
    text: string,
    facts: Omit<Entry, "key" | "revision" | "size">,
    { own, isEdit, weights }: { own?: Entry; isEdit?: boolean; weights?: Weights | undefined } = {},
  ): Promise<Entry> {
    const both = (await this.#database()).transaction(["entries", "texts"], "readwrite");
    const [entries, texts] = [both.objectStore("entries"), both.objectStore("texts")];
    const isTwin = async ({ key, size }: Entry): Promise<boolean> =>
      size === text.length && (await texts.get(key)) === text;
    const put = async (): Promise<Entry> => {
      const stored = own && (await entries.get(own.key));
      const kept = stored?.revision === own?.revision ? stored : undefined;
      if (kept && (await isTwin(kept))) return kept;
      for (const twin of kept || isEdit ? [] : await entries.getAll()) {
        if (!(await isTwin(twin))) continue;
        const oldKeys = [...(twin.oldKeys ?? []), ...(facts.oldKeys ?? [])];
        const entry = { ...facts, ...twin, oldKeys, time: Math.max(twin.time, facts.time) };
        await entries.put(entry);
        return entry;
      }
      const version = { revision: newId(), size: text.length, weightsId: weights?.id };
      const entry = { key: newId(), ...kept, ...facts, ...version };
      const writes: Promise<unknown>[] = [entries.put(entry), texts.put(text, entry.key)];
      // An edit leaves the weights where they are.
      if (kept?.weightsId !== weights?.id) {
        const key = weightsKey(entry.key);
        writes.push(weights ? texts.put(weights.data, key) : texts.delete(key));
      }
      await Promise.all(writes);
      return entry;
    };
    // The transaction has the true cause, such as the quota, where a request is only "aborted".
    const [entry] = await Promise.all([put(), both.done]).catch((error) => {
      throw both.error ?? error;
    });
    if (entry.key === own?.key && entry.revision !== own.revision) this.#tell({ key: entry.key });
    return entry;
  }

  async writePosition(key: string, position: Position): Promise<void> {
    const { store, done } = (await this.#database()).transaction("entries", "readwrite");
    const put = store.get(key).then((entry) => entry && store.put({ ...entry, position }));
    await Promise.all([put, done]);
  }

  /** Returns what `putBack` needs. */
  async remove(key: string): Promise<Stored | undefined> {
    const stored = await this.read(key);
    const both = (await this.#database()).transaction(["entries", "texts"], "readwrite");
    const removals = [
      both.objectStore("entries").delete(key),
      both.objectStore("texts").delete(key),
      both.objectStore("texts").delete(weightsKey(key)),
    ];
    await Promise.all([...removals, both.done]);
    this.#removeOld(stored?.entry.oldKeys ?? []);
    this.#tell({ key, isDeleted: true });
    return stored;
  }

  async putBack({ entry, text, weights }: Stored): Promise<void> {
    const both = (await this.#database()).transaction(["entries", "texts"], "readwrite");
    const puts = [
      both.objectStore("entries").put(entry),
      both.objectStore("texts").put(text, entry.key),
      weights && both.objectStore("texts").put(weights, weightsKey(entry.key)),
    ];
    await Promise.all([...puts, both.done]);
    this.#tell({ key: entry.key });
  }

  /** Takes over the documents of release 0.1 that are new to this copy. */
  async migrate(): Promise<void> {
    const { local } = this.#around;
    for (const oldKey of this.#oldKeys()) {
      const database = await this.#database();
      const slot = old.readOldSlot(local(), oldKey, await database.get("migrated", oldKey));
      if (!slot) continue;
      const { document, step, view } = slot.shared;
      const facts = {
        ...summarize({ document }),
        time: slot.time,
        position: { step, view },
        oldKeys: [oldKey],
      };
      await this.write(encodeSaved({ document, step: null }), facts);
      await database.put("migrated", slot.time, oldKey);
    }
  }

  /** Removes whatever is left of release 0.1's documents, such as a damaged one. */
  removeAllOld(): void {
    this.#removeOld(this.#oldKeys());
  }

  #oldKeys(): string[] {
    return attempt(() => old.oldSlotKeys(this.#around.local(), this.#around.prefix)) ?? [];
  }

  #removeOld(keys: string[]): void {
    for (const key of keys) attempt(() => this.#around.local().removeItem(key));
  }

  #tell(news: News): void {
    this.#channel.postMessage(news);
  }

  async #database(): Promise<IDBPDatabase<Schema>> {
    const reopen = (): void => {
      this.#opened = undefined;
    };
    this.#opened ??= openDB<Schema>(this.#name, 1, {
      upgrade(database) {
        database.createObjectStore("entries", { keyPath: "key" });
        database.createObjectStore("texts");
        database.createObjectStore("migrated");
      },
      // As when the user clears the site's data.
      terminated: reopen,
    }).catch((error) => {
      reopen();
      throw error;
    });
    return this.#opened;
  }
}

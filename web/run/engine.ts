import { create } from "zustand";
import { createBrowserEngine } from "#client/browser.ts";

/** Set by the build. */
declare const ENGINE_BYTES: number;

/** How much of the engine has arrived, in whole percent. Null once loading is over. */
export const useLoading = create<number | null>(() => 0);

export const engine = createBrowserEngine((bytes) =>
  useLoading.setState((percent) =>
    percent === null ? null : Math.floor((100 * bytes) / ENGINE_BYTES),
  ),
);

// A failure to load needs no handling here: it becomes the outcome of the first run.
const loaded = (): void => useLoading.setState(null);
engine.warm().then(loaded, loaded);

import { createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Engine } from "#client";
import { createBrowserEngine } from "#client/browser.ts";
import { reportLoadFailure } from "../../base/loadFailures.ts";

export interface Loading {
  /** How much of the engine's core has arrived, in whole percent. Null while nothing is loading. */
  percent: number | null;
  /** Why the download is being tried again, if it is. */
  setback: string | null;
  isLoaded: boolean;
}

export const LoadingContext = createContext<StoreApi<Loading> | null>(null);

export function useLoading<K extends keyof Loading>(part: K): Loading[K] {
  return useStore(use(LoadingContext) as StoreApi<Loading>, (loading) => loading[part]);
}

export function loadEngine(): { engine: Engine; loading: StoreApi<Loading> } {
  const loading = createStore<Loading>(() => ({ percent: 0, setback: null, isLoaded: false }));
  const rest = (): void => loading.setState({ percent: null, setback: null });
  const engine = createBrowserEngine({
    onProgress: (share) => loading.setState({ percent: Math.floor(100 * share) }),
    onRetry: (setback) => loading.setState({ percent: 0, setback }),
    onSettled(isLoaded) {
      rest();
      loading.setState({ isLoaded });
    },
    onUnavailable: reportLoadFailure,
  });
  // One worker for the run, and one for its first diff. A failure becomes the outcome of the run.
  engine.warm(2).then(rest, rest);
  return { engine, loading };
}

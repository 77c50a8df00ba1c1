import type { StoreApi } from "zustand";
import { onLoadFailure } from "../../base/loadFailures.ts";
import { askFailedAgain } from "../../base/ui/useQuery.ts";
import type { Session } from "../../session/session.ts";
import type { Loading } from "./engine.ts";

const topic = "loading";

/** Says what could not be loaded. It is all tried again on request, or once that looks hopeful. */
export function offerRecovery(session: Session, loading: StoreApi<Loading>): void {
  let hasFailed = false;
  let lastOutcome: string | undefined;

  function retry(): void {
    if (!hasFailed) return;
    hasFailed = false;
    session.dismiss(topic);
    session.retryLoading();
    askFailedAgain();
  }

  onLoadFailure((text) => {
    hasFailed = true;
    session.notify({ topic, text, problem: true, action: { label: "Try again", run: retry } });
  });
  addEventListener("online", retry);
  // An edit, or Run again, may be what gets through.
  loading.subscribe(({ isLoaded }, before) => {
    if (isLoaded && !before.isLoaded) retry();
  });
  session.subscribe(({ run }) => {
    const outcome = run.current?.run.outcome;
    if (!outcome || outcome === "running" || outcome === "stopped") return;
    const isBack = lastOutcome === "unavailable" && outcome !== "unavailable";
    lastOutcome = outcome;
    if (isBack) retry();
  });
}

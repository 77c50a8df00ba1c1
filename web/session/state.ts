// All that a session knows, and the questions that are asked of it most.
import type { StoreApi } from "zustand/vanilla";
import type {
  Check,
  Document,
  Engine,
  Place,
  ReduceProgress,
  Run,
  Timeline,
  TimelineStep,
} from "#client";
import type { Differ } from "./ir/alignment.ts";
import type { Preferences } from "./model/preferences.ts";
import { type CurrentRun, type Screen, stepOf } from "./model/screen.ts";
import type { Work } from "./model/work.ts";
import type { Bookmark } from "./storage/bookmark.ts";
import type { Entry } from "./storage/storage.ts";

export interface Notice {
  /** A notice replaces the earlier one on its topic. */
  topic: string;
  text: string;
  /** A problem stays until it is dismissed. */
  problem?: boolean;
  action?: { label: string; run(): void };
}

/** `label` says what happened, as in "Opened a link". */
export type Undoable = { label: string } & (
  | { kind: "open" /** The id of the work that was left. */; left: string }
  | { kind: "change"; before: Document; after: Document }
);

/** Why work would not outlive the tab. */
export type Unkept = "full" | "disabled" | "off" | "deleted";

type Reducing =
  /** What the output is to keep. */
  | { phase: "asking" }
  | { phase: "running"; progress: ReduceProgress | null }
  | { phase: "failed"; reason: string };

export interface State {
  work: Work;
  /** The document's run. It is left as it is while a log is on screen in its place. */
  run: Screen;
  log: Screen | null;
  /** A run that is kept alive for comparing with later ones. */
  pinned: Run | null;
  /** `of` is the run that `result` is about, which may no longer be the one on screen. */
  check: { of: Run | null; result: Check | null; effort: number };
  reduction: Reducing | null;

  /** Oldest first. */
  history: Undoable[];
  undone: Undoable | null;

  /** The place that the editors were last asked to show, until the user moves on. */
  revealed: { place: Place; focus: boolean } | null;
  /** What a pane was last asked to do. Each request is a new object. */
  request: { what: Request } | null;
  notices: Notice[];
  preferences: Preferences;

  /** Of the open document. */
  unkept: Unkept | null;
  /** The id of a document that was left and is not kept either. */
  unkeptEarlier: string | null;
  /** The way back to this document, for the browser's history. */
  bookmark: Bookmark | null;
  /** The documents in this browser, newest first, as of the last `listSaved`. */
  saved: (Entry & { isOpen: boolean; isDeleted: boolean })[];
}

/** For the editor that was used last. */
export type EditorRequest =
  "format" | "explain" | "jumpToDefinition" | "findReferences" | "startCompletion";

export type Request = EditorRequest | "focusSteps" | "focusIr" | "find" | "stepUp" | "stepDown";

/** What the parts of a session share. */
export interface Context {
  engine: Engine;
  differ: Differ;
  limits: { inputBytes: number };
  get(): State;
  set: StoreApi<State>["setState"];
  subscribe: StoreApi<State>["subscribe"];
  notify(notice: Notice): void;
  dismiss(topic: string): void;
}

export function screenOf(state: State): Screen {
  return state.log ?? state.run;
}

/** The change of state that changes the screen in front. */
export function onScreen(state: State, change: Partial<Screen>): Partial<State> {
  return { [state.log ? "log" : "run"]: { ...screenOf(state), ...change } };
}

/** Null while a log is on screen. */
export function documentRun({ run: { current }, log }: State): CurrentRun | null {
  return !log && current?.survey ? current : null;
}

/** Undefined stands for the run as a whole. */
export function selectedStep(state: State): TimelineStep | undefined {
  return stepOf(screenOf(state));
}

/** Null while this run is being checked, or when checking is off. */
export function checkOf({ check }: State, run: Timeline | undefined): Check | null {
  return check.of === run ? check.result : null;
}

/** A link's layout comes before the reader's preference, and leaves that as it is. */
export function isSplit(state: State): boolean {
  return screenOf(state).view.split ?? state.preferences.split;
}

export function canPin(state: State): boolean {
  const run = documentRun(state)?.run;
  return !!run && run.outcome !== "running" && run.steps.length > 0;
}

// The one table of what the page can be told to do. The keys, the palette and the list of
// shortcuts are all made from it.
import { showLicences } from "../../base/licences.ts";
import { native } from "../../base/native.ts";
import type { Command } from "../../panes/common/command.ts";
import { saveDocument } from "../../panes/common/transfer.ts";
import { CHECK_COMMANDS } from "../../panes/drawer/check/commands.ts";
import { LANGUAGE_COMMANDS } from "../../panes/editor/language/support.ts";
import { VIEW_COMMANDS } from "../../panes/viewer/commands.ts";
import { blank } from "../../session/model/work.ts";
import { canPin } from "../../session/state.ts";
import { pickFiles, pickFolder } from "../input/files.ts";
import type { Overlays } from "../overlays/overlay.ts";
import { REDUCE_COMMANDS } from "../reduce/commands.ts";
import type { Sharing } from "../share/useSharing.ts";
import { switchTheme } from "./theme.ts";

export const OPEN_PALETTE = "Show all commands";

const RUN_COMMANDS: Command[] = [
  { title: "Next step with a change", keys: ["F8"], run: (s) => s.selectNextChange(1) },
  { title: "Previous step with a change", keys: ["Shift+F8"], run: (s) => s.selectNextChange(-1) },
  { title: "Show the whole run", run: (s) => s.select(null) },
  { title: "Run again", keys: ["Mod+Enter"], run: (s) => s.runNow(), when: ({ log }) => !log },
  { title: "Close the log", run: (s) => s.closeLog(), when: ({ log }) => !!log },
  { title: "Stop the run", keys: ["Mod+."], run: (s) => s.stop() },
];

const DOCUMENT_COMMANDS: Command[] = [
  { title: "New document", run: (s) => s.open(blank(), "Started a new document") },
  { title: "Open a file or a log", keys: ["Mod+O"], run: pickFiles },
  { title: "Open a folder of IR dumps", run: pickFolder },
  { title: "Save the document", keys: ["Mod+S"], run: saveDocument },
  {
    title: "Undo the last open or fix",
    run: (s) => s.undo(),
    when: ({ history }) => history.length > 0,
  },
  { title: "Redo the open or fix", run: (s) => s.redo(), when: ({ undone }) => !!undone },
];

const OTHER_COMMANDS: Command[] = [
  {
    title: "Toggle the steps that change nothing",
    run: (s) => s.prefer({ hideUnchanged: !s.getState().preferences.hideUnchanged }),
  },
  { title: "Pin this run, to compare edits with it", run: (s) => s.pin(), when: canPin },
  { title: "Unpin the run", run: (s) => s.unpin(), when: ({ pinned, log }) => !!pinned && !log },
  { title: "Switch between the light and the dark theme", run: switchTheme },
  { title: "Focus the steps", run: (s) => s.request("focusSteps") },
  { title: "Focus the IR", run: (s) => s.request("focusIr") },
  { title: "Show the licences of bundled software", run: showLicences },

  { title: "Move", within: "Steps and outline", keys: ["↑", "↓", "Home", "End", "PgUp", "PgDn"] },
  { title: "Close, open, toggle", within: "Steps and outline", keys: ["←", "→", "Enter"] },
  { title: "Compare steps", within: "Steps and outline", keys: ["Shift+↑", "Shift+↓"] },
  { title: "Inspect a line", within: "Diff", keys: ["↑", "↓", "Home", "End", "PgUp", "PgDn"] },
  { title: "Next or previous change", within: "Diff", keys: ["N", "P"] },
  { title: "The other end of a move", within: "Diff", keys: ["M"] },
  { title: "The line's before or after side", within: "Diff", keys: ["[", "]"] },
  { title: "Clear the line and the highlights", within: "Diff", keys: ["Esc"] },
  ...LANGUAGE_COMMANDS,
  { title: "Find and replace", within: "Editors", keys: ["Mod+F"] },
  { title: "Toggle a comment", within: "Editors", keys: ["Mod+/"] },
  { title: "Indent, outdent", within: "Editors", keys: ["Tab", "Shift+Tab"] },
  { title: "Leave the editor", within: "Editors", keys: ["Esc, then Tab"] },
];

export function commandsOf(show: Overlays["show"], share: Sharing["share"]): Command[] {
  return [
    { title: OPEN_PALETTE, keys: ["Mod+K", "F1"], run: () => show("palette") },
    { title: "Show the keyboard shortcuts", keys: ["?"], run: () => show("shortcuts") },
    ...RUN_COMMANDS,
    ...CHECK_COMMANDS,
    ...REDUCE_COMMANDS,
    ...DOCUMENT_COMMANDS,
    { title: "Browse the examples", run: () => show("examples") },
    { title: "List the documents in this browser", run: () => show("file") },
    { title: "Share as a link", run: () => share("link") },
    { title: "Share as Markdown for an issue", run: () => share("markdown") },
    { title: "Share as an embed", run: () => share("embed"), when: () => !native },
    ...VIEW_COMMANDS,
    ...OTHER_COMMANDS,
  ];
}

// Getting text out of the page.
import { namesWeights, type Run, type Weights, withDifference } from "#client";
import { whileBusy } from "../../base/activity.ts";
import { errorText } from "../../base/format.ts";
import type { Session } from "../../session/session.ts";
import { checkOf } from "../../session/state.ts";

export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // Some browsers read the blob only after the user has chosen where it goes.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function saveDocument(session: Session): void {
  const file = session.saveAsFile();
  download(`mlir-explorer.${file.type === "application/json" ? "json" : "bin"}`, file);
}

/** The file has the data of the weights that the text names. */
export function downloadIr(
  { engine, notify }: Session,
  name: string,
  ir: string,
  weights: Weights | undefined,
): void {
  whileBusy(engine.restoreWeights(ir, weights)).then(
    (whole) => download(name, whole),
    (error) => {
      const text = `Could not download ${name}: ${errorText(error)}`;
      notify({ topic: "download", text, problem: true });
    },
  );
}

/** That of a step to blame says what differs, and on which input. */
export function exportReproducer(session: Session, run: Run, step: number): void {
  const { getState, notify } = session;
  const check = checkOf(getState(), run);
  const blamed = check?.functions.find(({ difference }) => difference?.step === step);
  whileBusy(run.replays.reproducer(step)).then(
    (text) =>
      downloadIr(
        session,
        "reproducer.mlir",
        blamed ? withDifference(text, blamed) : text,
        run.weights,
      ),
    (error) => {
      const text = `Could not make a reproducer: ${errorText(error)}`;
      notify({ topic: "reproducer", text, problem: true });
    },
  );
}

/**
 * Call it within the click, as Safari requires. The text may come later. False when the browser
 * withholds the clipboard, as it does from a page without HTTPS.
 */
export async function tryToCopy(text: Promise<string>): Promise<boolean> {
  const type = "text/plain";
  const blob = text.then((made) => new Blob([made], { type }));
  // Without a clipboard, nothing else would handle its failure.
  blob.catch(() => {});
  try {
    await navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
    return true;
  } catch {
    return false;
  }
}

export async function copy({ notify }: Session, what: string, text: string): Promise<void> {
  const copied = await whileBusy(tryToCopy(Promise.resolve(text)));
  const without = namesWeights(text) ? ", without its weights. A download has them" : "";
  notify({
    topic: "copy",
    text: copied ? `Copied ${what}${without}.` : "The browser does not allow copying here.",
    problem: !copied,
  });
}

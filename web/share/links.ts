import { decodeLink, isLink } from "#client/link.ts";
import { whileBusy } from "../app/activity.ts";
import { dismiss, notify } from "../app/notices.ts";
import { open, startWith, useDocument } from "../document/store.ts";
import { warnOfOtherVersion } from "../document/work.ts";
import { isEmbedded } from "../embed/embedded.ts";
import { firstExample } from "../gallery/examples.ts";
import { errorText } from "../ui/format.ts";

function pageUrl(): string {
  return location.href.replace(/#.*/s, "");
}

function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", pageUrl());
}

async function openLink(): Promise<void> {
  const { href, hash } = location;
  if (!isLink(hash.slice(1))) return;
  try {
    const shared = await decodeLink(hash.slice(1));
    const { document } = useDocument.getState();
    const nothingToLose =
      isEmbedded ||
      document === firstExample.document ||
      JSON.stringify(document) === JSON.stringify(shared.document);
    if (nothingToLose) startWith(shared);
    else open(shared, "Opened a link");
    history.replaceState(null, "", href);
    dismiss("link");
    warnOfOtherVersion(shared.mlirVersion);
  } catch (error) {
    forgetLink();
    const text = `${errorText(error)}${isEmbedded ? "" : " Your work is unchanged."}`;
    notify({ topic: "link", text, problem: true });
  }
}

/** Opens the link in the address bar, now and whenever another is pasted there. */
export function followLinks(): Promise<void> {
  window.addEventListener("hashchange", () => whileBusy(openLink()));
  // Once the document differs from the link, a reload must restore the edits instead.
  useDocument.subscribe((state, previous) => {
    if (state.document !== previous.document) forgetLink();
  });
  return openLink();
}

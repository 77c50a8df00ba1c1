// Ties the session to the address bar and the browser's history. Each entry of the history holds
// the session's bookmark, so that Back and Forward return to its document.
import { decodeLink, decodeSavedFile, isLink, type Opened } from "#client";
import { whileBusy } from "../base/activity.ts";
import { isEmbedded } from "../base/embedded.ts";
import { errorText } from "../base/format.ts";
import { STORAGE_PREFIX } from "../base/native.ts";
import { isSameDocument } from "../session/model/work.ts";
import type { Session } from "../session/session.ts";
import { whenApproved } from "./native/approval.tsx";
import { isTicket, redeem } from "./offline/ticket.ts";

const pageUrl = (): string => location.href.replace(/#.*/s, "");

/** That of the present entry of the history. The native engine takes none that it did not leave. */
export const bookmarkHere = (): unknown => history.state?.[STORAGE_PREFIX];

/**
 * Opens the link in the address bar, now and whenever another is pasted there. On a revisit, the
 * session already has this entry's document, as the user left it.
 */
export async function followAddress(session: Session, isRevisit: boolean): Promise<void> {
  const { getState, notify, dismiss } = session;
  /** Counts navigations. What an earlier one was waiting for is dropped. */
  let latest = 0;
  /** Until it is settled, the entry of the history is not that of the open document. */
  let isNavigating = false;

  function settle(address: string): void {
    isNavigating = false;
    history.replaceState({ [STORAGE_PREFIX]: getState().bookmark }, "", address);
  }

  /** The entry's document may have been edited under another entry, or in another tab. */
  async function dropStaleLink(): Promise<void> {
    const { hash } = location;
    const linked = await decodeLink(hash.slice(1)).catch(() => undefined);
    if (!linked || isNavigating || hash !== location.hash) return;
    if (!isSameDocument(linked.document, getState().work.document)) settle(pageUrl());
  }

  function openShared(shared: Opened, label: string, address: string): void {
    const navigation = latest;
    const proceed = (): void => {
      if (navigation !== latest) return;
      session.openLink(shared, label);
      settle(address);
    };
    if (isSameDocument(getState().work.document, shared.document)) proceed();
    else whenApproved(shared.document, proceed, () => settle(pageUrl()));
  }

  async function navigate(bookmark: unknown): Promise<void> {
    const navigation = ++latest;
    isNavigating = true;
    const { href, hash } = location;
    const fragment = hash.slice(1);
    try {
      const isBack = await session.returnTo(bookmark);
      if (navigation !== latest) return;
      if (isBack) {
        settle(href);
        return await dropStaleLink();
      }
      // A ticket may be good only once, so a reload restores the tab's own copy instead.
      const [link, label, address] = isTicket(fragment)
        ? [await redeem(fragment), "Opened a file", pageUrl()]
        : [fragment, "Opened a link", href];
      const shared =
        typeof link === "string"
          ? isLink(link) && (await decodeLink(link))
          : "saved" in link && (await decodeSavedFile(link.saved));
      if (navigation !== latest) return;
      dismiss("link");
      if (shared) return openShared(shared, label, address);
      if (typeof link !== "string" && "log" in link)
        session.openLog(new File([link.log], "Log from the command line"));
      settle(href);
    } catch (error) {
      if (navigation !== latest) return;
      settle(pageUrl());
      const text = `${errorText(error)}${isEmbedded ? "" : " Your work is unchanged."}`;
      notify({ topic: "link", text, problem: true });
    }
  }

  // It comes with a new fragment too, and then has no state.
  window.addEventListener("popstate", () => whileBusy(navigate(bookmarkHere())));
  session.subscribe(({ work, bookmark }, previous) => {
    if (isNavigating) return;
    // Once the document differs from the link, a reload must restore the edits instead.
    if (work.document !== previous.work.document && location.hash) settle(pageUrl());
    else if (bookmark !== previous.bookmark) settle(location.href);
  });
  if (!isRevisit || isTicket(location.hash.slice(1))) await navigate(null);
  else await dropStaleLink();
}

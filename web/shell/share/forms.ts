// The forms in which a document is shared.
import { encodeLink, LinkError } from "#client";
import { plural } from "../../base/format.ts";
import type { Session } from "../../session/session.ts";
import { accountOfRun } from "./account.ts";
import { toMarkdown } from "./markdown.ts";
import { DISCORD, GITHUB_COMMENT, GITHUB_LINK, MAX_URL_LENGTH, type Place } from "./places.ts";

interface Form {
  label: string;
  about: string;
  places: Place[];
  /** `address` is that of the copy of the site which it leads to. */
  make(session: Session, address: string): Promise<string>;
}

async function makeUrl(session: Session, address: string): Promise<string> {
  const shared = session.shared();
  const document = await session.engine.inlineWeights(shared.document);
  const url = `${address}#${await encodeLink({ ...shared, document })}`;
  if (url.length <= MAX_URL_LENGTH) return url;
  throw new LinkError(
    `at ${plural(url.length, "character")} it is too long for a browser to open.`,
  );
}

async function makeMarkdown(session: Session, address: string): Promise<string> {
  const viewed = await session.settledView();
  const account = accountOfRun(session.getState(), viewed);
  const url = await makeUrl(session, address).catch((error) => {
    if (error instanceof LinkError) return null;
    throw error;
  });
  return toMarkdown({ ...account, url });
}

async function makeEmbed(session: Session, address: string): Promise<string> {
  const frame = document.createElement("template").content.ownerDocument.createElement("iframe");
  frame.title = "MLIR Explorer";
  frame.width = "100%";
  frame.height = "420";
  frame.setAttribute("loading", "lazy");
  frame.setAttribute("style", "border: 1px solid #8884; border-radius: 8px");
  frame.setAttribute("src", await makeUrl(session, `${address}?embed`));
  return frame.outerHTML;
}

export const FORMS = {
  link: {
    label: "Link",
    about: "It holds the whole document, the step and the view. No server stores anything.",
    places: [GITHUB_LINK, DISCORD],
    make: makeUrl,
  },
  markdown: {
    label: "Markdown",
    about: "For an issue: the sources, the messages, the diff on screen and the link.",
    places: [GITHUB_COMMENT, DISCORD],
    make: makeMarkdown,
  },
  embed: {
    label: "Embed",
    about: "A compact stepper for a blog post. It runs in the reader's browser.",
    places: [],
    make: makeEmbed,
  },
} satisfies Record<string, Form>;

export type FormName = keyof typeof FORMS;

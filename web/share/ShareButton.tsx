import "./share.css";
import { Download, Link } from "lucide-react";
import { encodeLink } from "#client/link.ts";
import { saveDocument } from "../document/files.ts";
import { currentWork } from "../document/position.ts";
import { selectedStepId } from "../run/selection.ts";
import { Answer } from "../ui/Answer.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Popover } from "../ui/Popover.tsx";
import { tryToCopy } from "../ui/transfer.ts";
import { useQuery } from "../ui/useQuery.ts";
import { pageUrl } from "./links.ts";

/** Firefox's limit, the lower among the browsers. */
const MAX_URL_LENGTH = 2 ** 20;
const PLACES = [
  { name: "a GitHub comment", limit: 65_536 },
  { name: "a Discord message", limit: 2000 },
];

async function makeLink(): Promise<{ url: string; copied: boolean }> {
  const url = `${pageUrl()}#${await encodeLink({ ...currentWork(), step: selectedStepId() })}`;
  if (url.length > MAX_URL_LENGTH)
    throw new Error(`at ${plural(url.length, "character")} it is too long for a browser to open.`);
  return { url, copied: await tryToCopy(url) };
}

function SharePanel() {
  return (
    <div className="share">
      <Answer query={useQuery(makeLink)} task="make a link">
        {({ url, copied }) => {
          const tight = PLACES.find(({ limit }) => url.length > limit);
          return (
            <>
              <strong>{copied ? "Link copied" : "Copy this link"}</strong>
              <input
                className="field"
                aria-label="Link"
                readOnly
                value={url}
                onFocus={(event) => event.target.select()}
              />
              <p className="muted">
                Its {plural(url.length, "character")} hold the whole document and the selected step.
                No server stores anything.
              </p>
              {tight && (
                <p className="tone-warning">
                  It is too long for {tight.name}, which takes {formatCount(tight.limit)}.
                </p>
              )}
            </>
          );
        }}
      </Answer>
      <button type="button" className="button outlined" onClick={saveDocument}>
        <Download /> Save as a file instead
      </button>
    </div>
  );
}

export function ShareButton() {
  const face = (
    <>
      <Link /> <span className="wide-only">Share</span>
    </>
  );
  return (
    <Popover label="Share" face={face} buttonClass="primary" width={360}>
      <SharePanel />
    </Popover>
  );
}

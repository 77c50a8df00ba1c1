import "./share.css";
import { Check, Download, Link, X } from "lucide-react";
import { isReduced } from "#client";
import { formatCount, plural } from "../../base/format.ts";
import { native } from "../../base/native.ts";
import { Answer } from "../../base/ui/Answer.tsx";
import { Choices } from "../../base/ui/Choices.tsx";
import { Popover } from "../../base/ui/Popover.tsx";
import { useQuery } from "../../base/ui/useQuery.ts";
import { useSession } from "../../panes/common/session.ts";
import { download, saveDocument } from "../../panes/common/transfer.ts";
import { FORMS, type FormName } from "./forms.ts";
import { SiteField } from "./SiteField.tsx";
import type { Shareable, Sharing } from "./useSharing.ts";

const NOUNS = { link: "link", markdown: "Markdown", embed: "embed code" };
/** A field with more than this takes seconds to lay out. */
const MAX_SHOWN_LENGTH = 2 ** 20;

function Lengths({ form, length }: { form: FormName; length: number }) {
  return (
    <ul className="share-limits" aria-label="Limits">
      {FORMS[form].places.map(({ name, limit, isEstimate }) => {
        const [fits, overflows] = isEstimate
          ? ["should fit in", "is probably too long for"]
          : ["fits in", "is too long for"];
        return (
          <li key={name} className={length > limit ? "tone-warning" : undefined}>
            {length > limit ? <X /> : <Check className={isEstimate ? "muted" : "tone-ok"} />}
            <span className="grow">
              It {length > limit ? overflows : fits} {name}
            </span>
            <span className="muted">
              {isEstimate ? "about" : "limit"} {formatCount(limit)}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

function Made({ form, text, copied }: { form: FormName; text: string; copied: boolean }) {
  const { label, about, places } = FORMS[form];
  const Field = form === "link" ? "input" : "textarea";
  return (
    <>
      <p className="share-status" role="status">
        <strong>{copied ? `${label} copied` : `Copy this ${NOUNS[form]}`}</strong>
        <span className="muted">{plural(text.length, "character")}</span>
      </p>
      {text.length <= MAX_SHOWN_LENGTH && (
        <Field
          className="field"
          aria-label={label}
          readOnly
          value={text}
          onFocus={(event) => event.target.select()}
        />
      )}
      <p className="muted">{about}</p>
      {places.length > 0 && <Lengths form={form} length={text.length} />}
      {form === "markdown" && (
        <button
          type="button"
          className="button outlined"
          onClick={() => download("mlir-explorer.md", text)}
        >
          <Download /> Save the Markdown as a file
        </button>
      )}
    </>
  );
}

function SharePanel({ shown: { form, address, made }, share }: Sharing & { shown: Shareable }) {
  const session = useSession();
  const query = useQuery(["share", made], async () => made, { uncached: true });
  return (
    <div className="share">
      <Choices
        label="Share as"
        options={{ link: "Link", markdown: "Markdown", ...(!native && { embed: "Embed" }) }}
        value={form}
        onChange={share}
      />
      <Answer query={query} task={`make the ${NOUNS[form]}`}>
        {(result) => result && <Made form={form} {...result} />}
      </Answer>
      <SiteField address={address} onChange={() => share(form)} />
      {form !== "markdown" && (
        <button type="button" className="button outlined" onClick={() => saveDocument(session)}>
          <Download /> Save as a file instead
        </button>
      )}
    </div>
  );
}

export function ShareButton({ sharing }: { sharing: Sharing }) {
  const { shown, share, close } = sharing;
  const { getState } = useSession();
  // A reduced document is there to be reported.
  const open = (): void => share(isReduced(getState().work.document) ? "markdown" : "link");
  const face = (
    <>
      <Link /> <span className="wide-only">Share</span>
    </>
  );
  return (
    <Popover
      label="Share"
      face={face}
      buttonClass="primary"
      width={380}
      open={shown !== null}
      onOpenChange={(isOpen) => (isOpen ? open() : close())}
    >
      {shown?.made ? (
        <SharePanel {...sharing} shown={shown} />
      ) : (
        <p className="empty">
          A log is never put in a link. Send its file, or choose “New document from this IR” in the
          … menu and share that.
        </p>
      )}
    </Popover>
  );
}

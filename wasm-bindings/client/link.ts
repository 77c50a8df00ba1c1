// Permalinks: `v<format>-<MLIR version>-<deflated JSON in base64url>.<checksum>`.
import { MLIR_VERSION, weightsInUse } from "./document.ts";
import { MAX_INPUT_BYTES } from "./limits.ts";
import {
  checkVersion,
  damaged,
  FORMAT_VERSION,
  LinkError,
  type Opened,
  parseLinkBody,
  type Shared,
  sharedFields,
} from "./saved.ts";

export { LinkError, type Shared };

/** In all the texts of a link together. No text has more UTF-16 units than bytes. */
export const MAX_LINK_CHARACTERS = MAX_INPUT_BYTES + 2 ** 20;
/** Outside strings. Parsed, such a character can take a hundred times its size. */
const MAX_PUNCTUATION = 2 ** 20;
/** Deflate expands at most 1032 times, so a slice of this size inflates to about 4 MiB at most. */
const SLICE_BYTES = 4096;

const VERSION = /^v(\d+)(?:-|$)/;
const WHOLE = /^(v\d+-([\d.]+)-([\w-]+))\.([0-9a-f]{8})$/;
const UNFINISHED = /^v\d+(?:-[\d.]*(?:-[\w-]*(?:\.[0-9a-f]{0,7})?)?)?(?:\.\.\.|…)?$/;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

/**
 * Returns a function that is fed JSON piece by piece, and throws once it is past the limits. An
 * escape counts as the one character that it stands for: a limit on bytes would have to be six
 * times as high to let every document through.
 */
function sizeGuard(refusal: string): (json: string) => void {
  let characters = 0;
  let punctuation = 0;
  let inString = false;
  let escaped = false;
  let digitsLeft = 0;
  return (json) => {
    for (let at = 0; at < json.length; at++) {
      const unit = json.charCodeAt(at);
      if (digitsLeft > 0) digitsLeft--;
      else if (escaped) {
        escaped = false;
        if (unit === LETTER_U) digitsLeft = 4;
      } else if (unit === QUOTE) {
        inString = !inString;
        punctuation++;
      } else if (inString) {
        escaped = unit === BACKSLASH;
        characters++;
      } else punctuation++;
    }
    if (characters > MAX_LINK_CHARACTERS || punctuation > MAX_PUNCTUATION)
      throw new LinkError(`${refusal} the limit of ${MAX_LINK_CHARACTERS / 2 ** 20} MiB.`);
  };
}

/** FNV-1a. It covers the versions too, and unlike `crypto.subtle` it works without HTTPS. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

async function pack(json: string): Promise<string> {
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let binary = "";
  for (let at = 0; at < bytes.length; at += SLICE_BYTES)
    binary += String.fromCharCode(...bytes.subarray(at, at + SLICE_BYTES));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(data: string): Promise<string> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let at = 0;
  // A browser inflates all that it is given at once, so it is given little at a time.
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      const slice = binary.slice(at, at + SLICE_BYTES);
      at += SLICE_BYTES;
      if (slice === "") controller.close();
      else controller.enqueue(Uint8Array.from(slice, (byte) => byte.charCodeAt(0)));
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const guard = sizeGuard("This link was not opened: its content is larger than");
  let json = "";
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const piece = decoder.decode(read.value, { stream: true });
      guard(piece);
      json += piece;
    }
  } finally {
    await reader.cancel();
  }
  return json + decoder.decode();
}

/** The URL fragment, without "#". Rejects with a `LinkError` if the document is too large, or has weights. */
export async function encodeLink(shared: Shared): Promise<string> {
  const json = JSON.stringify(sharedFields(shared));
  if (weightsInUse(shared.document))
    throw new LinkError("A link cannot hold this model's weights. Send it as a file instead.");
  sizeGuard("Save this document as a file: for a link, it is larger than")(json);
  const body = `v${FORMAT_VERSION}-${MLIR_VERSION}-${await pack(json)}`;
  // The checksum comes last as chat programs take a final "_" or "-" for punctuation.
  return `${body}.${checksum(body)}`;
}

/** Rejects with a `LinkError` only. */
export async function decodeLink(fragment: string): Promise<Opened> {
  checkVersion(Number(VERSION.exec(fragment)?.[1]), "link");
  // A link is often copied with the end of the sentence around it.
  const whole = WHOLE.exec(fragment.replace(/[.,;:!?)\]>]{1,3}$/, ""));
  if (!whole && UNFINISHED.test(fragment)) {
    throw new LinkError(
      "This link is cut off: its end is missing. Copy all of it, or ask for a saved file.",
    );
  }
  const [, body = "", mlirVersion = "", data = "", sum] = whole ?? [];
  if (sum !== checksum(body)) throw damaged("link");
  const json = await unpack(data).catch((error) => {
    throw error instanceof LinkError ? error : damaged("link");
  });
  return { ...parseLinkBody(json), mlirVersion };
}

/** Tells a link, even a cut-off or a newer one, from any other URL fragment. */
export function isLink(fragment: string): boolean {
  return VERSION.test(fragment);
}

// Getting a log's bytes, and telling a log from a document before the engine is asked.
import { MAX_INPUT_BYTES } from "../limits.ts";

export const MAX_LOG_BYTES = 512 * 2 ** 20;
/** Small enough that copying one to a worker never holds up a frame. */
const PIECE_BYTES = 2 ** 20;

/** What follows a comment mark is not a header but a test's CHECK line. */
const HEADER = /^(?:(?!\/\/).)*(?:\/\/ -----\/\/|(?:\/\/ )?\*\*\*) IR Dump .*(?:----- \/\/|\*\*\*)/;
const MAX_HEADER_LENGTH = 4096;

export interface Piece {
  /** UTF-8. A character may continue in the next piece. */
  bytes: Uint8Array;
  /** How much of the source has been read with it. */
  end: number;
}

/** At least one. PowerShell saves a program's output as UTF-16, which is converted. */
export async function* piecesOf(source: Blob): AsyncGenerator<Piece> {
  const read = async (start: number, end: number): Promise<Uint8Array> =>
    new Uint8Array(await source.slice(start, end).arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[(await read(0, 2)).join()];
  const decoder = encoding ? new TextDecoder(encoding) : null;
  let end = 0;
  do {
    const start = end;
    end = Math.min(start + PIECE_BYTES, source.size);
    const bytes = await read(start, end);
    const text = decoder?.decode(bytes, { stream: true });
    yield { bytes: text === undefined ? bytes : new TextEncoder().encode(text), end };
  } while (end < source.size);
}

/** Counts no further than two. A text with a RUN line is a test, whatever else is in it. */
export function countDumps(text: string): 0 | 1 | 2 {
  let count: 0 | 1 = 0;
  for (let at = text.indexOf("Dump"); at >= 0; at = text.indexOf("Dump", at + 1)) {
    if (!text.startsWith("IR", at - 3)) continue;
    const start = text.slice(Math.max(0, at - 200), at).replace(/^.*[\r\n]/s, "");
    const rest = text.slice(at, at + MAX_HEADER_LENGTH).replace(/[\r\n].*/s, "");
    // A saved document may have a log in a string.
    if (!HEADER.test((start + rest).replaceAll("\u00a0", " ")) || start.includes('"')) continue;
    if (count === 1) return 2;
    if (/^\s*\/\/ RUN:/m.test(text.slice(0, Math.min(at, 4096)))) return 0;
    count = 1;
  }
  return count;
}

/** Whether it has a dump, within as much as a document could hold. */
export async function isLog(source: Blob): Promise<boolean> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const { bytes } of piecesOf(source.slice(0, MAX_INPUT_BYTES))) {
    text = text.slice(-MAX_HEADER_LENGTH) + decoder.decode(bytes, { stream: true });
    if (countDumps(text) > 0) return true;
  }
  return false;
}

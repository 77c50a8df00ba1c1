// Large data is kept in blobs, which workers share and a browser may keep on disk.

const PART_BYTES = 4 * 2 ** 20;

/** Makes a blob of many pieces, and holds only the last few of them besides. */
export class BlobWriter {
  readonly #parts: Blob[] = [];
  #pieces: Uint8Array[] = [];
  #bytes = 0;

  write(piece: Uint8Array): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    if (this.#bytes < PART_BYTES) return;
    this.#parts.push(new Blob(this.#pieces as BlobPart[]));
    [this.#pieces, this.#bytes] = [[], 0];
  }

  finish(): Blob {
    return new Blob([...this.#parts, ...(this.#pieces as BlobPart[])]);
  }
}

async function* partsOf(blob: Blob): AsyncGenerator<[start: number, bytes: Uint8Array]> {
  for (let at = 0; at < blob.size; at += PART_BYTES)
    yield [at, new Uint8Array(await blob.slice(at, at + PART_BYTES).arrayBuffer())];
}

/** A copy that does not depend on a file, which may be changed or deleted. */
export async function copyOf(blob: Blob): Promise<Blob> {
  const writer = new BlobWriter();
  for await (const [, bytes] of partsOf(blob)) writer.write(bytes);
  return writer.finish();
}

/** -1 if the blob does not have that byte. */
export async function indexIn(blob: Blob, byte: number): Promise<number> {
  for await (const [start, bytes] of partsOf(blob))
    if (bytes.includes(byte)) return start + bytes.indexOf(byte);
  return -1;
}

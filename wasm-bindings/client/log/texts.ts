const decoder = new TextDecoder();

/** The distinct texts of a log, as bytes outside the JavaScript heap. */
export class LogTexts {
  readonly #texts: Uint8Array[] = [];

  add(bytes: Uint8Array, ends: number[]): void {
    for (const [index, end] of ends.entries())
      this.#texts.push(bytes.subarray(ends[index - 1] ?? 0, end));
  }

  get(id: number): string {
    return decoder.decode(this.#texts[id]);
  }
}

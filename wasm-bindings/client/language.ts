import { askAll, askOne } from "./ask.ts";
import type { Document } from "./document.ts";
import type { Lane } from "./lane.ts";
import type { FileBytes } from "./messages.ts";
import type { Answer, Command, Edit, Request } from "./protocol.ts";
import type { FlagList, Typing } from "./schemas/flags.ts";
import type { FileVersion, Method, Position, Result } from "./schemas/language.ts";

export interface EditedFile {
  uri: string;
  text: string;
  /** IRDL that defines dialects which the text may use. */
  dialect: string;
}

/**
 * Upstream's MLIR language server, and what else an editor asks. Every request names its text, so
 * none depends on an earlier one, or on the worker having survived it. Each method rejects with
 * an `EngineError`.
 */
export class Language {
  static #versions = 0;
  readonly #lane: Lane;
  readonly #latest = new Map<string, EditedFile & { version: number }>();

  constructor(lane: Lane) {
    this.#lane = lane;
  }

  async request<M extends Method>(
    method: M,
    file: EditedFile,
    { position, signal }: { position?: Position | undefined; signal?: AbortSignal } = {},
  ): Promise<Result<M>> {
    // Each method is answered with its own result, which the compiler cannot follow.
    return (await this.#resultOf(method, file, position, signal)) as Result<M>;
  }

  /** Every flag, pass and pipeline of this engine. */
  flags(): Promise<FlagList> {
    return this.#ask({ command: "flags" });
  }

  /** What is being typed at the end of these flags, if it is something that has a name. */
  async typing(text: string): Promise<Typing | undefined> {
    const job = { request: { command: "typing", text } as const, files: [], keepsState: true };
    return (await askAll(this.#lane, job))[0];
  }

  /** The edits after which the flags in use call one of the document's files by a new name. */
  renameInFlags(document: Document, oldName: string, newName: string): Promise<Edit[]> {
    const { payload, flags } = document;
    const request = { command: "renameInFlags", payload, flags, oldName, newName } as const;
    return askAll(this.#lane, { request, files: [], keepsState: true });
  }

  /**
   * Whether a Transform op consumes each operand, given its parts as ODS has them. That is empty
   * for an op that the interpreter does not apply, and leaves out what a body or callee consumes.
   */
  async consumed(
    op: string,
    parts: Partial<Record<"operands" | "results" | "regions", { type: string }[]>>,
  ): Promise<boolean[]> {
    const { consumed } = await this.#ask({
      command: "consumed",
      op,
      operands: parts.operands?.map(({ type }) => type) ?? [],
      results: parts.results?.length ?? 0,
      regions: parts.regions?.length ?? 0,
    });
    return consumed;
  }

  async #resultOf(
    method: Method,
    file: EditedFile,
    position?: Position,
    signal?: AbortSignal,
  ): Promise<Result<Method>> {
    if (method === "mlir/format")
      return this.#askAbout(file, (version) => ({ command: "format", ...version }), signal);
    const { result } = await this.#askAbout(
      file,
      (version) => ({ command: "language", ...version, method, position }),
      signal,
    );
    return result;
  }

  /** Sends the text only if the worker does not have it. */
  async #askAbout<C extends Command>(
    file: EditedFile,
    requestFor: (version: FileVersion) => Request<C>,
    signal?: AbortSignal,
  ): Promise<Answer<C>> {
    const { uri, text, dialect } = file;
    const last = this.#latest.get(uri);
    const isSent = last?.text === text && last.dialect === dialect;
    const version = isSent ? last.version : ++Language.#versions;
    this.#latest.set(uri, { ...file, version });
    if (isSent) {
      const job = {
        request: requestFor({ uri, version, hasText: false }),
        files: [],
        keepsState: true,
      };
      const [answer] = await askAll(this.#lane, job, { signal });
      if (answer) return answer;
    }
    const files = [
      { name: "edited.mlir", data: text },
      { name: "dialect.mlir", data: dialect },
    ];
    return this.#ask(requestFor({ uri, version, hasText: true }), files, signal);
  }

  #ask<C extends Command>(
    request: Request<C>,
    files: FileBytes[] = [],
    signal?: AbortSignal,
  ): Promise<Answer<C>> {
    return askOne(this.#lane, { request, files, keepsState: true }, { signal });
  }
}

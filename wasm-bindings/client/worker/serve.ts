import createGlue from "#glue";
import { LARGE_MEMORY_BYTES, MAX_IDLE_MEMORY_BYTES } from "../limits.ts";
import { type Ending, type FromWorker, type Job, notLoaded, type ToWorker } from "../messages.ts";
import type { CoreEvent } from "../protocol.ts";
import { addBlob, type ReadBlob, readInBrowser } from "./blob.ts";
import { checkpoint } from "./checkpoint.ts";
import { endingOf } from "./endings.ts";
import { readFiles, replaceFiles } from "./files.ts";
import { redirect, supplyInput } from "./streams.ts";

/** Thrown through the engine's stack once it has said all it has to say. */
const ABANDON = Symbol("abandon");

type Instantiate = (
  module: WebAssembly.Module,
  imports: WebAssembly.Imports,
) => Promise<WebAssembly.Instance>;

async function start(
  module: WebAssembly.Module,
  post: (message: FromWorker) => void,
  instantiate: Instantiate,
  readBlob: ReadBlob,
): Promise<(job: Job) => void> {
  let job: Job | undefined;
  let hasState = false;
  let stderr = "";
  const decoder = new TextDecoder();
  const glue = await new Promise<Awaited<ReturnType<typeof createGlue>>>((resolve, reject) => {
    createGlue({
      instantiateWasm(imports, receive) {
        instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
        return {};
      },
      // Emscripten repeats here what it throws.
      printErr() {},
      onEvent(json, bytes) {
        const event: CoreEvent = JSON.parse(decoder.decode(json));
        if (event.type === "item" && bytes.length > 0) event.bytes = bytes.slice();
        if (event.type !== "done") post(event);
        else if (!job?.keepsState) throw ABANDON;
      },
    }).then(resolve, reject);
  });
  redirect(glue.FS, 1, (bytes) => post({ type: "write", stream: "stdout", bytes }));
  redirect(glue.FS, 2, (bytes) => {
    stderr = (stderr + decoder.decode(bytes)).slice(-4000);
    post({ type: "write", stream: "stderr", bytes });
  });
  // What is written to these would go to the console. Without them, it is a file like any other.
  for (const device of ["/dev/stdout", "/dev/stderr"]) glue.FS.unlink(device);
  const restore = checkpoint(glue);

  return (next) => {
    if (job && !(hasState && next.keepsState)) restore();
    job = next;
    stderr = "";
    post({ type: "started" });
    let ending: Ending = { type: "done" };
    try {
      replaceFiles(glue.FS, job.files);
      if (job.blob) addBlob(glue, job.blob, readBlob);
      supplyInput(glue.FS, job.stdin ?? new Uint8Array());
      glue.handle(JSON.stringify(job.request));
    } catch (thrown) {
      if (thrown !== ABANDON) ending = endingOf(thrown, stderr);
    }
    for (const file of readFiles(glue.FS, job.outputs ?? [])) post({ type: "file", ...file });
    hasState = ending.type === "done" && !!job.keepsState;
    const { length } = glue.HEAPU8;
    // Whatever a crash has done to the memory is undone with the rest.
    const isSound = ending.type === "done" || (ending.type === "crash" && !job.keepsState);
    const reusable = isSound && (!!job.isPiece || length <= MAX_IDLE_MEMORY_BYTES);
    post({ type: "ended", ending, reusable, isLarge: length > LARGE_MEMORY_BYTES });
  };
}

/** The worker's side of a `Lane`. Returns the function that receives its messages. */
export function serve(
  post: (message: FromWorker) => void,
  instantiate: Instantiate = WebAssembly.instantiate,
  readBlob: ReadBlob = readInBrowser,
): (message: ToWorker) => void {
  let ready: Promise<(job: Job) => void> | undefined;
  const end = (ending: Ending): void => post({ type: "ended", ending, reusable: false });
  return (message) => {
    if (message.type === "start") ready = start(message.module, post, instantiate, readBlob);
    ready
      ?.then(
        (run) => message.type === "job" && run(message.job),
        (error) => end(notLoaded(`It did not start (${error}).`)),
      )
      .catch((error) => end({ type: "crash", message: `The engine's worker failed: ${error}` }));
  };
}

import { parentPort } from "node:worker_threads";
import { readThrough } from "./reading.ts";
import { serve } from "./serve.ts";

const post = (message: unknown): void => parentPort?.postMessage(message);
parentPort?.on("message", serve(post, WebAssembly.instantiate, readThrough(post)));

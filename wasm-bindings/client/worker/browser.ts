import { STALL_MS } from "../download/retry.ts";
import { announceLoaded } from "../download/worker.ts";
import type { ToPartsWorker } from "../parts/messages.ts";
import { serveOnParts } from "./parts.ts";

function fetchNow(url: string): Uint8Array {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.timeout = STALL_MS;
  request.send();
  return new Uint8Array(request.response);
}

announceLoaded();
const receive = serveOnParts((message) => self.postMessage(message), fetchNow);
self.onmessage = (event: MessageEvent<ToPartsWorker>) => receive(event.data);

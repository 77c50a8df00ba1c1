import type { ToWorker } from "../messages.ts";
import { serve } from "./serve.ts";

const receive = serve((message) => self.postMessage(message));
self.onmessage = (event: MessageEvent<ToWorker>) => receive(event.data);

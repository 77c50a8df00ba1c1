// `mlir-explorer open` gives the page a ticket for a link, which may be longer than a URL can be.

export function isTicket(fragment: string): boolean {
  return /^open-[0-9a-f-]{36}$/.test(fragment);
}

/** The link's fragment, a log, or a model with its weights, from the command that serves this page. */
export async function redeem(ticket: string): Promise<string | { log: Blob } | { saved: Blob }> {
  const response = await fetch(`./${ticket}`).catch(() => undefined);
  // A host that has no such ticket may answer with the page.
  const type = response?.ok && response.headers.get("Content-Type");
  if (response && type === "text/plain") return response.text();
  if (response && type === "application/octet-stream") return { log: await response.blob() };
  if (response && type === "application/x-mlir-explorer") return { saved: await response.blob() };
  throw new Error("This file is no longer being served. Run mlir-explorer open again.");
}

/** The address of each part of the engine, the core first. scripts/parts writes this module. */
export const urls: string[];
/** The size of each as it is downloaded. */
export const sizes: number[];
/** Which parts a job will probably call. They can be fetched before the core has been compiled. */
export const hints: import("./hints.ts").Hints;

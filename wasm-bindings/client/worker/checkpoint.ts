import type { Glue } from "./glue.d.ts";

/**
 * Copies the engine's memory, and returns a function that puts it back. Starting each job from
 * there means that no option, cache or leak of one reaches the next, and that a job can be
 * abandoned at any depth of the stack.
 */
export function checkpoint(glue: Glue): () => void {
  const { stackLow, stackHigh, heapEnd } = glue.memoryLayout();
  const stackPointer = glue.stackSave();
  const below = glue.HEAPU8.slice(0, stackLow);
  const above = glue.HEAPU8.slice(stackHigh, heapEnd);
  return () => {
    glue.HEAPU8.set(below, 0);
    glue.HEAPU8.set(above, stackHigh);
    glue.stackRestore(stackPointer);
  };
}

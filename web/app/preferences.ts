import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Preferences {
  /** Null follows the system. */
  theme: "light" | "dark" | null;
  split: boolean;
  hideUnchanged: boolean;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: null, split: false, hideUnchanged: false }), {
    name: "mlir-explorer:preferences",
  }),
);

export function prefer(change: Partial<Preferences>): void {
  try {
    usePreferences.setState(change);
  } catch {
    // The change is made but not stored. The autosave is what reports storage that is full.
  }
}

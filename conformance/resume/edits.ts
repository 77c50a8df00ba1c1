// Edits of a pipeline, whether it is written as flags or as one --pass-pipeline.
const PIPELINE = /(pass-pipeline[= ]['" ]*[\w.]+\()(.*)(\))/s;

/** `flags` with passes before and after its own or, without `keeps`, in their place. */
export function withPasses(flags: string, before: string[], after: string[], keeps = true): string {
  if (PIPELINE.test(flags))
    return flags.replace(PIPELINE, (_, open, own: string, close) => {
      const passes = [...before, ...(keeps && own.trim() ? [own] : []), ...after];
      return open + passes.join(",") + close;
    });
  const asFlags = (names: string[]): string[] => names.map((name) => `--${name}`);
  return [...asFlags(before), ...(keeps ? [flags] : []), ...asFlags(after)].join(" ");
}

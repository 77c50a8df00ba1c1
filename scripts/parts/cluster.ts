// Gathers functions into parts, so that a document fetches few that it does not call.

/** A test tries one thing, and a user's document calls what about so many tests do. */
const MIX = 20;
/** What a request costs, as bytes of code. */
const REQUEST_BYTES = 25_000;

/** Functions that the same jobs call. */
export interface Group {
  jobs: number[];
  bodies: number[];
  bytes: number;
}

/**
 * Puts each group into the part where it adds least to what a document is expected to fetch. Later
 * rounds may move it, once the other groups have their places.
 */
export function cluster(groups: Group[], jobCount: number, partCount: number): Group[][] {
  const chances = Array.from(
    { length: jobCount + 1 },
    (_, jobs) => 1 - (1 - jobs / jobCount) ** MIX,
  );
  const cost = (bytes: number, jobs: number): number =>
    (bytes + REQUEST_BYTES) * (chances[jobs] ?? 1);
  const parts = Array.from({ length: partCount }, () => ({
    groups: [] as Group[],
    bytes: 0,
    jobs: 0,
    /** For each job, how many of the groups it calls. */
    calls: new Uint16Array(jobCount),
  }));
  type Part = (typeof parts)[number];
  const move = (group: Group, part: Part, sign: 1 | -1): void => {
    part.bytes += sign * group.bytes;
    for (const job of group.jobs) {
      const calls = part.calls[job] ?? 0;
      part.calls[job] = calls + sign;
      part.jobs += Math.sign(calls + sign) - Math.sign(calls);
    }
  };
  const added = (group: Group, { bytes, jobs, calls }: Part): number => {
    let joint = jobs;
    for (const job of group.jobs) if (calls[job] === 0) joint++;
    return cost(bytes + group.bytes, joint) - cost(bytes, jobs);
  };
  const placed = new Map<Group, Part>();
  const largestFirst = groups.toSorted((a, b) => b.bytes - a.bytes);
  for (let round = 0; round < 3; round++)
    for (const group of largestFirst) {
      const from = placed.get(group);
      if (from) move(group, from, -1);
      const costs = parts.map((part) => added(group, part));
      const to = parts[costs.indexOf(Math.min(...costs))] as Part;
      move(group, to, 1);
      placed.set(group, to);
    }
  return [...Map.groupBy(groups, (group) => placed.get(group)).values()];
}

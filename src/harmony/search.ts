// The cheapest chords for a whole song, where every repeat of a slot gets the same chord.
// Without repeats this is one Viterbi pass. Repeats make loops, so each loop-free run is then solved in turn, given the rest.
import type { Anchor } from './cadences.js';
import { type Choice, choicesFor, type Place } from './choices.js';
import { motionCost } from './motion.js';
import { repeatsOf, type Slot } from './slots.js';
import { best, groupBy } from './spans.js';

export interface Node extends Place {
  readonly index: number;
  readonly choices: readonly Choice[];
  readonly edges: Edge[];
}

interface Edge {
  readonly from: Node;
  readonly to: Node;
  /** For each choice of `from`, for each choice of `to`; summed over the times that the song makes this move. */
  readonly costs: Float32Array;
}

export interface Lattice {
  readonly slots: readonly Slot[];
  readonly nodes: readonly Node[];
  /** The node of each slot. */
  readonly path: readonly Node[];
  readonly runs: readonly (readonly Node[])[];
}

const MOST_SWEEPS = 6;
/** No move's cost lies further below zero, so a path that is behind by more need not be tried. */
const MOST_SAVED = 0.5;

const otherEnd = (edge: Edge, node: Node): Node => (edge.from === node ? edge.to : edge.from);

/** Cuts `path` into runs in which no node comes twice or touches any but its neighbours. */
function loopFreeRuns(path: readonly Node[]): Node[][] {
  const runs: Node[][] = [[]];
  let members = new Set<Node>();
  for (const node of path) {
    const run = runs[runs.length - 1];
    const loops =
      members.has(node) ||
      node.edges.some((edge) => members.has(otherEnd(edge, node)) && otherEnd(edge, node) !== run.at(-1));
    if (loops) members = new Set();
    if (loops) runs.push([node]);
    else run.push(node);
    members.add(node);
  }
  return runs;
}

export function latticeOf(slots: readonly Slot[], anchors: ReadonlyMap<number, Anchor>): Lattice {
  const first = repeatsOf(slots);
  const path: Node[] = [];
  const nodes = [...groupBy([...slots.keys()], (slot) => first[slot]).values()].map((members, index) => {
    const place = {
      slots: members.map((slot) => slots[slot]),
      anchors: members.flatMap((slot) => anchors.get(slot) ?? []),
    };
    const node: Node = { ...place, index, choices: choicesFor(place), edges: [] };
    for (const slot of members) path[slot] = node;
    return node;
  });
  for (const moves of groupBy([...slots.keys()].slice(1), (slot) => `${first[slot - 1]} ${first[slot]}`).values()) {
    const [slot] = moves;
    const [from, to] = [path[slot - 1], path[slot]];
    const costs = Float32Array.from(
      from.choices.flatMap((a) => to.choices.map((b) => moves.length * motionCost(a, b, slots[slot - 1], slots[slot]))),
    );
    const edge = { from, to, costs };
    for (const node of new Set([from, to])) node.edges.push(edge);
  }
  // Runs cut from both ends, and short ones across their joins, let a change carry over any one join.
  const forward = loopFreeRuns(path);
  const joins = forward.slice(1).flatMap((run, i) => loopFreeRuns([...forward[i].slice(-3), ...run.slice(0, 3)]));
  const runs = [...forward, ...loopFreeRuns(path.toReversed()), ...joins];
  return {
    slots,
    nodes,
    path,
    runs: [
      ...groupBy(runs, (run) =>
        run
          .map((node) => node.index)
          .sort()
          .join(),
      ).values(),
    ].map(([run]) => run),
  };
}

/** The cost of `edge` when `node` takes choice `mine` and the other end takes `theirs`. */
const edgeCost = (edge: Edge, node: Node, mine: number, theirs: number): number =>
  edge.from === node
    ? edge.costs[mine * edge.to.choices.length + theirs]
    : edge.costs[theirs * edge.to.choices.length + mine];

/** Sets `picked` to the best choices for one run, given all others. Says whether any changed. */
function solveRun(run: readonly Node[], costs: readonly Float64Array[], picked: Int32Array): boolean {
  let totals = new Float64Array(1);
  const cameFrom = run.map((node, i) => {
    const links = node.edges.filter((edge) => otherEnd(edge, node) === run[i - 1]);
    const outside = node.edges.filter((edge) => ![run[i - 1], run[i + 1]].includes(otherEnd(edge, node)));
    const from = new Int32Array(node.choices.length);
    const earlier = totals;
    totals = costs[node.index].map((cost, mine) => {
      if (cost === Infinity) return cost;
      let cheapest = Infinity;
      for (let theirs = 0; theirs < earlier.length; theirs++) {
        let total = earlier[theirs];
        if (total - MOST_SAVED * node.slots.length >= cheapest) continue;
        for (const edge of links) total += edgeCost(edge, node, mine, theirs);
        if (total >= cheapest) continue;
        cheapest = total;
        from[mine] = theirs;
      }
      for (const edge of outside)
        cheapest += edgeCost(edge, node, mine, edge.from === edge.to ? mine : picked[otherEnd(edge, node).index]);
      return cost + cheapest;
    });
    return from;
  });
  let changed = false;
  for (let i = run.length - 1, choice = totals.indexOf(Math.min(...totals)); i >= 0; choice = cameFrom[i--][choice]) {
    changed ||= picked[run[i].index] !== choice;
    picked[run[i].index] = choice;
  }
  return changed;
}

/** One choice for each slot. `costOf` is Infinity for a choice that is not allowed. */
export function search(
  { nodes, path, runs }: Lattice,
  costOf: (choice: Choice, node: Node, index: number) => number,
): Choice[] {
  const costs = nodes.map((node) => Float64Array.from(node.choices, (choice, index) => costOf(choice, node, index)));
  // The search starts from the original chords.
  const picked = Int32Array.from(nodes, ({ choices, slots: [slot] }) => {
    const held = slot.quarter > slot.original.quarter;
    const likeness = (choice: Choice): number =>
      (choice.device === 'kept' ? 4 : choice.device === 'eased' ? 2 : 0) + Number(choice.held === held);
    return choices.indexOf(best(choices, likeness));
  });
  for (let sweep = 0, changed = true; changed && sweep < MOST_SWEEPS; sweep++) {
    changed = runs.map((run) => solveRun(run, costs, picked)).includes(true);
  }
  return path.map((node) => node.choices[picked[node.index]]);
}

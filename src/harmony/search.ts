// The cheapest chords for a whole song, where every repeat of a slot gets the same chord.
// Without repeats this is one Viterbi pass. Repeats make loops, so each loop-free run is then solved in turn, given the rest.

import { bestOf, groupBy } from '../stats.js';
import type { Anchor } from './cadences.js';
import { type Choice, choicesFor, type Place } from './choices.js';
import { motionCost } from './motion.js';
import { repeatsOf, type Slot } from './slots.js';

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
    if (loops) {
      members = new Set();
      runs.push([node]);
    } else run.push(node);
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
    // The song's first chord has none to be held over from.
    const choices = choicesFor(place).filter((choice) => index > 0 || !choice.held);
    const node: Node = { ...place, index, choices, edges: [] };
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

/** The choices of one node that a search allows, and what each costs. */
interface Allowed {
  readonly indexes: readonly number[];
  readonly costs: readonly number[];
}

/** Sets `picked` to the best choices for one run, given all others. Returns the nodes that changed. */
function solveRun(run: readonly Node[], allowed: readonly Allowed[], picked: Int32Array): Node[] {
  let totals = [0];
  const cameFrom = run.map((node, i) => {
    const links = node.edges.filter((edge) => otherEnd(edge, node) === run[i - 1]);
    const outside = node.edges.filter(
      (edge) => otherEnd(edge, node) !== run[i - 1] && otherEnd(edge, node) !== run[i + 1],
    );
    const before = allowed[run[i - 1]?.index]?.indexes ?? [0];
    const { indexes, costs } = allowed[node.index];
    const from: number[] = [];
    const earlier = totals;
    totals = indexes.map((mine, at) => {
      let cheapest = Infinity;
      for (let theirs = 0; theirs < before.length; theirs++) {
        let total = earlier[theirs];
        for (let link = 0; link < links.length; link++) total += edgeCost(links[link], node, mine, before[theirs]);
        if (total >= cheapest) continue;
        cheapest = total;
        from[at] = theirs;
      }
      for (const edge of outside)
        cheapest += edgeCost(edge, node, mine, edge.from === edge.to ? mine : picked[otherEnd(edge, node).index]);
      return costs[at] + cheapest;
    });
    return from;
  });
  const changed: Node[] = [];
  for (let i = run.length - 1, at = totals.indexOf(Math.min(...totals)); i >= 0; at = cameFrom[i--][at]) {
    const { index } = run[i];
    if (picked[index] !== allowed[index].indexes[at]) changed.push(run[i]);
    picked[index] = allowed[index].indexes[at];
  }
  return changed;
}

/** One choice for each slot. `costOf` is Infinity for a choice that is not allowed. */
export function search({ nodes, path, runs }: Lattice, costOf: (choice: Choice, node: Node) => number): Choice[] {
  const allowed = nodes.map((node): Allowed => {
    const costs = node.choices.map((choice) => costOf(choice, node));
    return {
      indexes: [...costs.keys()].filter((i) => costs[i] < Infinity),
      costs: costs.filter((cost) => cost < Infinity),
    };
  });
  // The search starts from the original chords.
  const picked = Int32Array.from(nodes, ({ choices, slots: [slot] }) => {
    const held = slot.quarter > slot.original.quarter;
    const likeness = (choice: Choice): number =>
      (choice.device === 'kept' ? 4 : choice.device === 'eased' ? 2 : 0) + Number(choice.held === held);
    return choices.indexOf(bestOf(choices, likeness));
  });
  // A run is solved again only when a node in it, or next to it, has changed since.
  const touchedAt = new Int32Array(nodes.length);
  const solvedAt = runs.map(() => -1);
  for (let turn = 0; turn < MOST_SWEEPS * runs.length; turn++) {
    const at = turn % runs.length;
    if (runs[at].every((node) => touchedAt[node.index] <= solvedAt[at])) continue;
    solvedAt[at] = turn;
    for (const node of solveRun(runs[at], allowed, picked)) {
      for (const { from, to } of node.edges) touchedAt[from.index] = touchedAt[to.index] = turn;
    }
  }
  return path.map((node) => node.choices[picked[node.index]]);
}

// Hints are exact: from the table that hints.py wrote, or from a search that has ended.

const LOST = "lost";
const UNKNOWN = "unknown";

class Hints {
  constructor(task, game, mostSearched) {
    this.task = task;
    this.dead = game.dead;
    this.mostSearched = mostSearched;
    // For a state: the least cost to the goal, and the moves of one solution with that cost.
    this.known = new Map();
    let state = task.start;
    for (const [cost, moves, ...facts] of game.known) {
      state = withFacts(state, facts);
      this.known.set(state, { cost, moves });
    }
  }

  isDead(state) {
    return this.dead.some(([variable, value]) => state.charCodeAt(variable) === value);
  }

  /** The state after a best move and the cost left, or LOST, or UNKNOWN. */
  async from(state, isStillWanted) {
    const failure = this.known.has(state) ? null : await this.search(state, isStillWanted);
    if (failure) return failure;
    const here = this.known.get(state);
    // Where moves are free, only the count of moves keeps a hint from going round in circles.
    const best = this.task.moves(state).find(({ after, cost }) => {
      const there = this.known.get(after);
      return there && there.cost + cost === here.cost && there.moves < here.moves;
    });
    return best ? { best, left: here.cost } : UNKNOWN;
  }

  /** Dijkstra's search. It adds a cheapest solution to what is known, or says why it cannot. */
  async search(start, isStillWanted) {
    if (this.isDead(start)) return LOST;
    const reached = new Map([[start, { cost: 0, from: null }]]);
    const layers = new Map([[0, [start]]]);
    let pause = performance.now();
    while (layers.size) {
      const cost = [...layers.keys()].reduce((a, b) => Math.min(a, b));
      for (const state of layers.get(cost)) {
        if (reached.get(state).cost < cost) continue;
        if (this.task.isGoal(state)) return this.learn(reached, state);
        for (const move of this.task.moves(state)) {
          const total = cost + move.cost;
          if (reached.get(move.after)?.cost <= total || this.isDead(move.after)) continue;
          reached.set(move.after, { cost: total, from: state });
          if (!layers.has(total)) layers.set(total, []);
          layers.get(total).push(move.after);
        }
        if (reached.size > this.mostSearched) return UNKNOWN;
        if (performance.now() > pause + 50) {
          await new Promise((resume) => setTimeout(resume));
          if (!isStillWanted()) return UNKNOWN;
          pause = performance.now();
        }
      }
      layers.delete(cost);
    }
    return LOST;
  }

  learn(reached, goal) {
    const total = reached.get(goal).cost;
    let moves = 0;
    for (let state = goal; state !== null; state = reached.get(state).from) {
      const cost = total - reached.get(state).cost;
      if (!this.known.has(state)) this.known.set(state, { cost, moves });
      moves = this.known.get(state).moves + 1;
    }
    return null;
  }
}

// The Task, as game.py writes it. This is all that the page knows of any puzzle's rules.
// A state is a string, whose character v has the code of variable v's value.

/** Some conditions, each filed under one fact that it needs, if it needs any. */
class Conditions {
  constructor(conditions) {
    this.conditions = conditions;
    this.unfiled = [];
    this.filed = new Map();
    conditions.forEach((tests, i) => {
      const key = tests.find((test) => test.isListed && test.values.size === 1);
      if (!key) return this.unfiled.push(i);
      const [value] = key.values;
      if (!this.filed.has(key.variable)) this.filed.set(key.variable, []);
      (this.filed.get(key.variable)[value] ??= []).push(i);
    });
  }

  /** The indices of the conditions that hold in a state. */
  holding(state) {
    const found = this.unfiled.filter((i) => holds(this.conditions[i], state));
    for (const [variable, byValue] of this.filed) {
      for (const i of byValue[state.charCodeAt(variable)] ?? []) {
        if (holds(this.conditions[i], state)) found.push(i);
      }
    }
    return found;
  }
}

function holds(tests, state) {
  return tests.every((test) => test.values.has(state.charCodeAt(test.variable)) === test.isListed);
}

/** The state with some facts, given as a variable, a value, a variable, a value and so on. */
function withFacts(state, facts) {
  const values = new Array(state.length);
  for (let v = 0; v < state.length; v++) values[v] = state.charCodeAt(v);
  for (let i = 0; i < facts.length; i += 2) values[facts[i]] = facts[i + 1];
  return String.fromCharCode(...values);
}

class Task {
  constructor(game) {
    const tests = game.tests.map(([variable, isListed, values]) => ({
      variable,
      isListed,
      values: new Set(values),
    }));
    const condition = (numbers) => numbers.map((number) => tests[number]);
    this.start = String.fromCharCode(...game.start);
    this.actions = game.actions.map(([written, shown, places, cost, pre, effects, ...rest]) => ({
      written,
      shown: shown || written,
      places,
      cost,
      pre: condition(pre),
      effects,
      conditional: rest.map(([when, ...fact]) => ({ when: condition(when), fact })),
    }));
    this.preconditions = new Conditions(this.actions.map((action) => action.pre));
    this.goals = new Conditions(game.goals.map(condition));
    this.forbidden = new Conditions(game.forbidden.map(condition));
    this.atRest = condition(game.atRest);
    this.numbersTwins = game.numbersTwins;
    // A numbered name that is another action's own would bring that one's cost.
    const hasCosts = !this.atRest.length && this.actions.some(({ cost }) => cost !== 1);
    this.reserved = new Set(hasCosts ? this.actions.map(({ written }) => written) : []);
  }

  isGoal(state) {
    return this.goals.holding(state).length > 0;
  }

  /** Each legal action, with the state after it. */
  successors(state) {
    const found = [];
    for (const a of this.preconditions.holding(state).sort((a, b) => a - b)) {
      const action = this.actions[a];
      const extra = action.conditional.filter(({ when }) => holds(when, state));
      const after = withFacts(state, action.effects.concat(...extra.map(({ fact }) => fact)));
      if (!this.forbidden.holding(after).length) found.push([action, after]);
    }
    return this.numbersTwins ? this.distinctlyNamed(found) : found;
  }

  /** Number the actions that share a name but lead to different states, as move_names.py does. */
  distinctlyNamed(successors) {
    const taken = new Map();
    return successors.map(([action, after]) => {
      let name = action.written;
      const isTaken = () =>
        (taken.get(name) ?? after) !== after || (name !== action.written && this.reserved.has(name));
      for (let count = 2; isTaken(); count++) name = `${action.written} #${count}`;
      taken.set(name, after);
      return [name === action.written ? action : { ...action, written: name, shown: name }, after];
    });
  }

  /** Each move that changes the state: a run of actions, which is usually one, and its end. */
  moves(state) {
    const moves = [];
    const seen = new Set();
    const queue = [{ actions: [], after: state }];
    for (const run of queue) {
      for (const [action, after] of this.successors(run.after)) {
        const isAtRest = holds(this.atRest, after);
        // Two routes to one position are one move, but two moves with other names stay two.
        const actions = [...run.actions, action];
        const key = isAtRest && !actions[0].places ? `${after} ${action.written}` : after;
        if (after === state || seen.has(key)) continue;
        seen.add(key);
        (isAtRest ? moves : queue).push({ actions, after, cost: actions[0].cost });
      }
    }
    return moves;
  }
}

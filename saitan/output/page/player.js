// The reader's game. A click is matched to a move by what that move changes in the picture.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Player {
  constructor(board, data, say) {
    this.board = board;
    this.data = data;
    this.game = data.game;
    this.say = say;
    this.task = new Task(data.game);
    this.hints = new Hints(this.task, data.game, data.mostSearched);
    // For the place of each piece that has a name of its own: that name, and its own shape.
    const named = data.game.named.map(([number, name]) => [data.marks[number], name]);
    const names = new Map(named.map(([mark, name]) => [placeOf(mark), { name, shape: mark[0] }]));
    // The start, and then each move with the state that it led to.
    this.history = [{ after: this.task.start, names, cost: 0 }];
    this.selected = null; // the key of a mark
    this.narrowed = null; // the moves that one click could mean
    this.best = null;
    this.turn = 0; // it rises whenever a search for a hint is no longer wanted

    const commands = {
      undo: () => this.goBackTo(this.history.length - 1),
      restart: () => this.goBackTo(1),
      hint: () => this.hint(),
      copy: () => this.copy(),
    };
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
    const { undo, restart, hint } = commands;
    this.keys = { z: undo, Backspace: undo, r: restart, h: hint, Escape: () => this.select(null) };
    for (const [key, way] of Object.entries(ARROWS)) this.keys[key] = () => this.slide(way);
  }

  get now() {
    return this.history.at(-1);
  }

  // From states to pictures and words.

  picture(state, names = new Map()) {
    const picture = this.game.backdrop.map((number) => this.data.marks[number]);
    const heights = [];
    for (const [variable, byValue] of this.game.facts) {
      const value = state.charCodeAt(variable);
      const height = heights[value] ?? 0;
      heights[value] = height + this.game.stacking;
      for (const number of byValue[value] ?? []) {
        const [look, x, y] = this.data.marks[number];
        picture.push([names.get(placeOf([look, x, y]))?.shape ?? look, x, y - height]);
      }
    }
    return picture;
  }

  /** The moves from a point of the history, each with its words and the pieces that it takes. */
  movesFrom({ after: state, names }) {
    const before = piecesIn(this.picture(state));
    return this.task.moves(state).map((move) => {
      const after = piecesIn(this.picture(move.after));
      const gone = without(before, after);
      const come = without(after, before);
      const own = gone.length ? names.get(placeOf(gone[0])) : undefined;
      const renamed = new Map(names);
      if (own) {
        renamed.delete(placeOf(gone[0]));
        renamed.set(placeOf(come[0]), own);
      }
      const words = (key) => (own?.name ?? "") + move.actions.map((action) => action[key]).join("");
      const pieces = gone.map((mark) => {
        const alike = come.filter(([look]) => look === mark[0]);
        const to = alike.length === 1 ? alike[0] : come.length === 1 ? come[0] : null;
        return { from: own ? [own.shape, mark[1], mark[2]] : mark, to };
      });
      return { ...move, written: words("written"), shown: words("shown"), names: renamed, pieces };
    });
  }

  amount(cost) {
    if (this.data.hasCosts) return this.say("cost", cost);
    return Number(cost) === 1 ? this.say("one move") : this.say("moves", cost);
  }

  get spent() {
    return this.history.reduce((sum, move) => sum + move.cost, 0);
  }

  get written() {
    return this.history.slice(1).map((move) => move.written).join(this.game.betweenMoves);
  }

  // What the reader does.

  make(move) {
    const last = this.now;
    const [origin] = move.actions[0].places ?? [];
    const [, end] = last.actions?.findLast(({ places }) => places)?.places ?? [];
    const before = origin !== undefined && origin === end ? this.history.at(-2) : null;
    // A piece that moves on has made one move, if one could do both, and none if it is back.
    const whole = before && this.movesFrom(before).find(({ after }) => after === move.after);
    if (whole) this.history.splice(-1, 1, whole);
    else if (before?.after === move.after) this.history.pop();
    else this.history.push(move);
    this.show();
  }

  goBackTo(length) {
    this.history.length = Math.max(1, length);
    this.show();
  }

  select(key) {
    const moves = this.movesOf(key);
    if (key !== null && key === this.selected && moves.length === 1) return this.make(moves[0]);
    this.selected = key === this.selected ? null : key;
    this.narrowed = null;
    this.offer();
  }

  /** Make the one move that a click means, or list those that it may mean. */
  choose(moves) {
    if (moves.length === 1) return this.make(moves[0]);
    this.narrowed = moves;
    this.offer();
    byId("status").textContent = this.say("pick a move");
    byId("legal").firstChild.focus();
  }

  /** An arrow key takes the selected piece, or the only one that can go that way, a step. */
  slide([right, down]) {
    const options = this.moves.flatMap((move) =>
      move.pieces
        .filter(({ from, to }) => to && (!this.piece || keyOf(from) === this.piece))
        .map(({ from, to }) => ({ move, from, dx: to[1] - from[1], dy: to[2] - from[2] }))
        .filter(({ dx, dy }) => Math.sign(dx) === right && Math.sign(dy) === down),
    );
    if (new Set(options.map(({ from }) => keyOf(from))).size !== 1) return;
    const nearest = Math.min(...options.map(({ dx, dy }) => Math.abs(dx + dy)));
    this.choose(options.filter(({ dx, dy }) => Math.abs(dx + dy) === nearest).map((o) => o.move));
  }

  async hint() {
    if (this.task.isGoal(this.now.after)) return;
    const turn = ++this.turn;
    byId("status").textContent = this.say("thinking");
    const found = await this.hints.from(this.now.after, () => turn === this.turn);
    if (turn !== this.turn) return;
    if (!found.best) return void (byId("status").textContent = this.say(found));
    const isSame = ({ after, cost }) => after === found.best.after && cost === found.best.cost;
    this.best = this.moves.find(isSame);
    const piece = this.best.pieces.find(({ to }) => to);
    this.selected = piece && this.board.elementOf(piece.from) ? keyOf(piece.from) : null;
    this.narrowed = null;
    this.offer();
    byId("status").textContent = this.say("best", this.best.shown, this.amount(found.left));
  }

  async copy() {
    getSelection().selectAllChildren(byId("yours"));
    try {
      await navigator.clipboard.writeText(`${this.written}\n`);
      byId("status").textContent = this.say("copied");
    } catch {
      byId("status").textContent = this.say("selected"); // a notebook's frame has no clipboard
    }
  }

  leave() {
    this.turn++;
  }

  // What the reader sees.

  show() {
    this.turn++;
    this.selected = this.narrowed = this.best = null;
    this.moves = this.movesFrom(this.now);
    const hasMoved = this.history.length > 1;
    const isSolved = this.task.isGoal(this.now.after);
    this.board.show(this.picture(this.now.after, this.now.names), hasMoved);
    byId("caption").textContent = hasMoved ? this.amount(this.spent) : this.say("start");
    byId("yours").textContent = this.written;
    byId("yours").scrollTop = byId("yours").scrollHeight;
    for (const id of ["undo", "restart", "copy"]) byId(id).disabled = !hasMoved;
    byId("hint").disabled = isSolved;
    byId("status").textContent = isSolved ? this.praise() : this.say(this.prompt());
    byId("status").className = isSolved ? "solved" : "";
    this.offer();
  }

  prompt() {
    if (!this.moves.length) return "stuck";
    const isDrawn = ({ from, to }) => to && this.board.elementOf(from);
    return this.moves.every((move) => move.pieces.some(isDrawn)) ? "pick a piece" : "pick a move";
  }

  praise() {
    const { toBeat, isProved } = this.data;
    const spent = this.amount(this.spent);
    if (isProved && String(this.spent) === toBeat) return this.say("shortest", spent);
    if (toBeat === null || this.spent <= Number(toBeat)) return this.say("solved", spent);
    return this.say("longer", spent, this.amount(toBeat));
  }

  movesOf(key) {
    return this.moves.filter((move) => move.pieces.some(({ from }) => keyOf(from) === key));
  }

  /** The selected piece, or else one that takes part in every move, as Sokoban's player does. */
  get piece() {
    const keys = this.moves[0]?.pieces.map(({ from }) => keyOf(from)) ?? [];
    return this.selected ?? keys.find((key) => this.movesOf(key).length === this.moves.length);
  }

  offer() {
    const piece = this.piece;
    const onclickOf = (mark) =>
      this.movesOf(keyOf(mark)).length ? () => this.select(keyOf(mark)) : null;
    this.board.offer(onclickOf, this.selected);
    this.board.showDots(this.dotsOf(piece));
    const hadFocus = byId("legal").contains(document.activeElement);
    const listed = this.narrowed ?? (this.selected ? this.movesOf(piece) : this.moves);
    byId("legal").replaceChildren(...listed.map((move) => this.button(move)));
    if (hadFocus) byId("legal").firstChild?.focus();
  }

  dotsOf(piece) {
    const dots = new Map();
    for (const move of this.movesOf(piece)) {
      const { from, to } = move.pieces.find((each) => keyOf(each.from) === piece);
      if (!to || !this.board.elementOf(from)) continue;
      const point = this.board.landing(from, to);
      const key = point.map(Math.round).join();
      if (!dots.has(key)) dots.set(key, { point, moves: [] });
      dots.get(key).moves.push(move);
    }
    return [...dots.values()].map(({ point, moves }) => ({
      point,
      isBest: moves.includes(this.best),
      onclick: () => this.choose(moves),
    }));
  }

  button(move) {
    const button = document.createElement("button");
    button.textContent = move.shown;
    button.value = move.written;
    const isSpelt = move.shown !== move.written && !move.written.includes(move.shown);
    const asides = [isSpelt && move.written, this.data.hasCosts && this.amount(move.cost)];
    const aside = button.appendChild(document.createElement("small"));
    aside.textContent = asides.filter(Boolean).join(", ");
    button.classList.toggle("best", move === this.best);
    button.onclick = () => this.make(move);
    return button;
  }
}

// The solution, replayed from pictures that the plain rules gave.

const PAUSE_ICON = "M6 4h4v16H6zM14 4h4v16h-4z";

class Replay {
  constructor(board, frames, say) {
    this.board = board;
    this.frames = frames;
    this.say = say;
    this.items = [...byId("moves").children];
    this.icon = byId("play").querySelector("path");
    this.playIcon = this.icon.getAttribute("d");
    this.now = 0;
    this.timer = null;
    const commands = {
      first: () => this.go(0),
      back: () => this.go(this.now - 1),
      play: () => this.play(this.timer === null),
      next: () => this.go(this.now + 1),
      last: () => this.go(this.items.length),
    };
    const { first, back, play, next, last } = commands;
    this.keys = { Home: first, ArrowLeft: back, " ": play, ArrowRight: next, End: last };
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
    this.items.forEach((item, i) => (item.onclick = () => this.go(i + 1)));
    byId("scrub").oninput = (event) => this.go(Number(event.target.value));
  }

  show(step = this.now) {
    this.items[this.now - 1]?.removeAttribute("aria-current");
    this.now = Math.max(0, Math.min(this.items.length, step));
    const item = this.items[this.now - 1];
    item?.setAttribute("aria-current", "step");
    byId("moves").scrollTop = item ? item.offsetTop - byId("moves").clientHeight / 2 : 0;
    byId("scrub").value = this.now;
    byId("counter").textContent = `${this.now} / ${this.items.length}`;
    byId("caption").textContent = this.say(this.now ? "solution" : "start");
    this.board.show(this.frames[this.now], this.now > 0);
    this.board.offer(() => null, null);
    this.board.showDots([]);
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    this.icon.setAttribute("d", on ? PAUSE_ICON : this.playIcon);
    if (!on) return;
    if (this.now === this.items.length) this.show(0);
    const tick = () => {
      this.show(this.now + 1);
      if (this.now === this.items.length) this.play(false);
    };
    this.timer = setInterval(tick, this.items.length > 60 ? 320 : 700);
  }

  go(step) {
    this.play(false);
    this.show(step);
  }

  leave() {
    this.play(false);
  }
}

// Choose the language, and switch between the reader's game and the solution.

const data = JSON.parse(byId("data").textContent);
const isJapanese = /^ja\b/i.test(navigator.language);
document.documentElement.lang = isJapanese ? "ja" : "en";

function say(phrase, ...filling) {
  return data.phrases[phrase][Number(isJapanese)].replaceAll("{}", () => filling.shift());
}

for (const element of document.querySelectorAll("[data-label]")) {
  element.ariaLabel = element.title = say(element.dataset.label);
}
byId("board").setAttribute("aria-label", say("position"));

/** In place of the game, where the puzzle is too large to play. */
const still = {
  keys: {},
  leave() {},
  show() {
    replay.show(0);
    byId("tools").hidden = true;
    byId("status").textContent = say("only a replay");
  },
};

const board = new Board();
const frames = data.frames.map((frame) => frame.map((number) => data.marks[number]));
const replay = new Replay(board, frames, say);
const player = data.game ? new Player(board, data, say) : still;
let mode = player;

byId("reveal")?.addEventListener("click", () => {
  mode.leave();
  mode = mode === player ? replay : player;
  document.body.classList.toggle("revealed", mode === replay);
  mode.show();
  if (mode === replay) byId("play").focus();
});

document.onkeydown = (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (!Object.hasOwn(mode.keys, key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  mode.keys[key]();
};
mode.show();

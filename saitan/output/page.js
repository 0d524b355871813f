"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const items = [...byId("moves").children];
const pieces = [...document.querySelectorAll("#pieces use")];
const icon = byId("play").querySelector("path");
const PLAY = icon.getAttribute("d");
const PAUSE = "M6 4h4v16H6zM14 4h4v16h-4z";
let now = 0;
let timer = null;

function draw() {
  if (data.diagrams) {
    byId("diagram").textContent = data.diagrams[now];
    return;
  }
  const latest = [];
  data.frames.slice(0, now + 1).forEach((frame, step) => {
    for (const [piece, ...place] of frame) latest[piece] = [step, ...place];
  });
  latest.forEach(([step, shape, x, y], piece) => {
    pieces[piece].setAttribute("href", `#s${shape}`);
    pieces[piece].style.transform = `translate(${x}px, ${y}px)`;
    pieces[piece].classList.toggle("moved", now > 0 && step === now);
  });
}

function show(step) {
  items[now - 1]?.removeAttribute("aria-current");
  now = Math.max(0, Math.min(items.length, step));
  const item = items[now - 1];
  item?.setAttribute("aria-current", "step");
  byId("moves").scrollTop = item ? item.offsetTop - byId("moves").clientHeight / 2 : 0;
  byId("scrub").value = now;
  byId("counter").textContent = `${now} / ${items.length}`;
  draw();
}

function play(on) {
  clearInterval(timer);
  timer = null;
  icon.setAttribute("d", on ? PAUSE : PLAY);
  byId("play").setAttribute("aria-label", (byId("play").title = on ? "Pause" : "Play"));
  if (!on) return;
  if (now === items.length) show(0);
  timer = setInterval(() => {
    show(now + 1);
    if (now === items.length) play(false);
  }, items.length > 60 ? 320 : 700);
}

function go(step) {
  play(false);
  show(step);
}

const commands = {
  first: () => go(0),
  back: () => go(now - 1),
  play: () => play(timer === null),
  next: () => go(now + 1),
  last: () => go(items.length),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
items.forEach((item, i) => (item.onclick = () => go(i + 1)));
byId("scrub").oninput = (event) => go(Number(event.target.value));
document.onkeydown = (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  commands[keys[event.key]]();
};
show(0);
// Pieces glide only once they have been laid out, or they would fly in from the corner.
byId("pieces")?.getBoundingClientRect();
byId("pieces")?.classList.add("ready");

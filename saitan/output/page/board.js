// Show a picture: a list of marks, as pictures.py writes them.

const byId = (id) => document.getElementById(id);
const SQUARE = 40;

function svgElement(name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

const placeOf = ([, x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`;
const keyOf = (mark) => `${mark[0]}@${placeOf(mark)}`;

const isGround = ([look]) => typeof look === "number" && look < 0;
const piecesIn = (picture) => picture.filter((mark) => !isGround(mark));

/** The marks of one picture that another lacks. */
function without(picture, other) {
  const keys = new Set(other.map(keyOf));
  return picture.filter((mark) => !keys.has(keyOf(mark)));
}

function asText(picture) {
  const rows = [];
  for (const [text, column, row] of picture) (rows[row] ??= [])[column] = text;
  return rows.flatMap((row) => row.join("")).join("\n");
}

class Board {
  constructor() {
    this.svg = byId("board");
    this.shown = new Map(); // each mark's key, with the mark and its element
  }

  show(picture, marksTheMove) {
    const ground = picture.findLast(isGround);
    byId("diagram").hidden = Boolean(ground);
    this.svg.classList.toggle("hidden", !ground);
    this.place(ground ? piecesIn(picture) : [], marksTheMove);
    if (!ground) return void (byId("diagram").textContent = asText(picture));
    const [number, width, height] = ground;
    byId("ground").setAttribute("href", `#s${number}`);
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.setAttribute("width", width);
    this.svg.setAttribute("height", height);
  }

  /** A piece at a new place takes the element of a like one that has left, and so it glides. */
  place(picture, marksTheMove) {
    const before = [...this.shown.values()];
    const gone = without(before.map(({ mark }) => mark), picture);
    const come = without(picture, before.map(({ mark }) => mark));
    for (const { element } of before) element.classList.remove("moved");
    const alike = come.map((mark) => take(gone, (old) => old[0] === mark[0]));
    come.forEach((mark, i) => {
      // A piece that promotes has a new shape, and is then the only one left over.
      const old = alike[i] ?? (gone.length === 1 ? gone.pop() : null);
      const element = old ? this.elementOf(old) : svgElement("use");
      if (old) this.shown.delete(keyOf(old));
      element.setAttribute("href", `#s${mark[0]}`);
      element.style.transform = `translate(${mark[1]}px, ${mark[2]}px)`;
      element.classList.toggle("moved", marksTheMove);
      if (!old) byId("pieces").append(element);
      this.shown.set(keyOf(mark), { mark, element });
    });
    for (const mark of gone) {
      this.elementOf(mark).remove();
      this.shown.delete(keyOf(mark));
    }
  }

  elementOf(mark) {
    return this.shown.get(keyOf(mark))?.element;
  }

  /** Where to click so that a piece goes to a place: the middle of its leading square. */
  landing(from, to) {
    const box = this.elementOf(from).getBBox();
    const isBlock = Math.min(box.width, box.height) > 0.7 * SQUARE;
    const along = (size, step) => (isBlock ? (Math.sign(step) * Math.max(0, size - SQUARE)) / 2 : 0);
    return [
      to[1] + box.x + box.width / 2 + along(box.width + 4, to[1] - from[1]),
      to[2] + box.y + box.height / 2 + along(box.height + 4, to[2] - from[2]),
    ];
  }

  /** Each dot has a point, whether it is the hint, and what a click on it does. */
  showDots(dots) {
    byId("dots").replaceChildren(
      ...dots.map(({ point: [cx, cy], isBest, onclick }) => {
        const dot = svgElement("g", { class: isBest ? "best" : "" });
        dot.append(svgElement("circle", { cx, cy, r: SQUARE / 2, class: "reach" }));
        dot.append(svgElement("circle", { cx, cy, r: 7 }));
        dot.onclick = onclick;
        return dot;
      }),
    );
  }

  /** Make the pieces clickable. `onclickOf` returns null for a piece that cannot move. */
  offer(onclickOf, selected) {
    for (const { mark, element } of this.shown.values()) {
      element.onclick = onclickOf(mark);
      element.classList.toggle("movable", element.onclick !== null);
      element.classList.toggle("selected", keyOf(mark) === selected);
    }
  }
}

/** Remove the first item that passes a test, and return it. */
function take(items, test) {
  const i = items.findIndex(test);
  return i < 0 ? null : items.splice(i, 1)[0];
}

// Replays a history that the engine simulated. Places come from the finished network, so no dot ever moves.

const FIRST_PAUSE_MS = 900, LAST_PAUSE_MS = 60, LAYOUT_ROUNDS = 250, MARGIN = 26, LABELLED_RADIUS = 9;
const FOUNDERS = 2, FOUNDERS_GAP = 0.3;

/** Every account's degree and chance on one side, after `edges` messages: (d + δ) / (e + δN). */
function raffle(film, side, edges) {
  const nodes = 1 + Math.max(...film.ends.in.slice(0, edges), ...film.ends.out.slice(0, edges));
  const degrees = new Array(nodes).fill(0), delta = film.delta[side];
  for (const node of film.ends[side].slice(0, edges)) degrees[node] += 1;
  return { degrees, chances: degrees.map((d) => (delta === null ? 1 / nodes : (d + delta) / (edges + delta * nodes))) };
}

function percent(chance) {
  return `${(100 * chance).toFixed(chance === 0 ? 0 : chance < 0.01 ? 2 : 1)}%`;
}

function story(film, edges) {
  if (edges === 1) return "Account 0 writes to account 1, and the network is born. Press Play, or Step.";
  const [sender, recipient] = ["out", "in"].map((side) => {
    const node = film.ends[side][edges - 1], chance = raffle(film, side, edges - 1).chances[node];
    return chance === undefined ? `newcomer ${node}` : `account ${node} (drawn with chance ${percent(chance)})`;
  });
  return `${film.kinds[film.scenarios[edges - 1]].symbol}: ${sender} writes to ${recipient}.`;
}

/** Places in the unit square, by springs and repulsion from a sunflower of the nodes in order of arrival. */
function layOut(film) {
  const { degrees } = raffle(film, "in", film.scenarios.length), count = degrees.length;
  const places = degrees.map((_, i) => [Math.sqrt(i + 1) * Math.cos(2.4 * i), Math.sqrt(i + 1) * Math.sin(2.4 * i)]);
  // The first two stay apart, so that the first frame shows a message between two dots.
  for (const node of [0, 1]) places[node] = [(2 * node - 1) * FOUNDERS_GAP * Math.sqrt(count), 0];
  const links = degrees.map((degree, node) => degree + film.ends.out.filter((end) => end === node).length);
  for (let round = 0; round < LAYOUT_ROUNDS; round++) {
    const forces = places.map(([x, y]) => [-0.6 * x, -0.6 * y]);
    const push = (a, b, strength) => {
      const dx = places[a][0] - places[b][0], dy = places[a][1] - places[b][1];
      const force = strength(dx * dx + dy * dy + 0.01);
      forces[a][0] += force * dx; forces[a][1] += force * dy;
      forces[b][0] -= force * dx; forces[b][1] -= force * dy;
    };
    // Hubs push harder and are pulled less, which keeps room around the large dots.
    for (let a = 0; a < count; a++) {
      for (let b = 0; b < a; b++) push(a, b, (square) => (1 + Math.sqrt(links[a] * links[b]) / Math.sqrt(square)) / square);
    }
    film.ends.out.forEach((a, edge) => push(a, film.ends.in[edge], () => -1.2 / Math.min(links[a], links[film.ends.in[edge]])));
    forces.forEach(([x, y], node) => {
      if (node < FOUNDERS) return;
      const pace = Math.min(0.2, (1.5 * (1 - round / LAYOUT_ROUNDS)) / Math.hypot(x, y));
      places[node][0] += pace * x; places[node][1] += pace * y;
    });
  }
  const spans = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis]))));
  return places.map((place) => place.map((value, axis) => (value - spans[axis][0]) / (spans[axis][1] - spans[axis][0])));
}

function add(parent, tag) {
  return parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
}

class Player {
  constructor(root) {
    this.root = root;
    // Streamlit builds the player anew after a trip to another page or lesson.
    ({ edges: this.edges, side: this.side } = window.paPlayerPlace ?? { edges: 1, side: "in" });
    this.part(`[value=${this.side}]`).checked = true;
    const seek = (edges) => { this.pause(); this.show(edges); };
    this.part(".play").onclick = () => (this.timer ? this.pause() : this.play());
    this.part(".back").onclick = () => seek(this.edges - 1);
    this.part(".step").onclick = () => seek(this.edges + 1);
    this.part(".scrub").oninput = (event) => seek(Number(event.target.value));
    this.part("fieldset").onchange = (event) => { this.side = event.target.value; this.show(this.edges); };
    new ResizeObserver(() => this.place()).observe(this.part("svg"));
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  /** Take a new history, and stay at the same message so that two rules can be compared. */
  load(film) {
    if (JSON.stringify(film) === JSON.stringify(this.film)) return;
    this.film = film;
    this.places = layOut(film);
    this.last = this.part(".scrub").max = film.scenarios.length;
    for (const selector of [".kinds", ".edges", ".nodes", "tbody"]) this.part(selector).replaceChildren();
    for (const kind of film.kinds) {
      add(this.part(".kinds"), "li").textContent = `${kind.symbol} = ${kind.probability}: ${kind.meaning.toLowerCase()}`;
    }
    film.scenarios.forEach(() => add(this.part(".edges"), "path"));
    this.places.forEach(() => {
      const dot = add(this.part(".nodes"), "g"), row = add(this.part("tbody"), "tr");
      for (const tag of ["circle", "text", "title"]) add(dot, tag);
      for (const tag of ["th", "td", "td"]) add(row, tag);
      row.firstChild.scope = "row";
    });
    this.place();
  }

  place() {
    const { width, height } = this.part("svg").getBoundingClientRect();
    this.points = this.places.map(([x, y]) => [MARGIN + x * (width - 2 * MARGIN), MARGIN + y * (height - 2 * MARGIN)]);
    this.fullRadius = Math.sqrt(Math.max(width * height, 1)) / 10;
    [...this.part(".nodes").children].forEach((dot, node) => dot.setAttribute("transform", `translate(${this.points[node]})`));
    [...this.part(".edges").children].forEach((path, edge) => path.setAttribute("d", this.route(edge)));
    this.show(this.edges);
  }

  route(edge) {
    const from = this.points[this.film.ends.out[edge]], to = this.points[this.film.ends.in[edge]];
    return from === to ? `M${from}c-40,-48 40,-48 0,0` : `M${from}L${to}`;
  }

  show(wanted) {
    const edges = (this.edges = Math.min(Math.max(wanted, 1), this.last)), { film, side } = this;
    const { degrees, chances } = raffle(film, side, edges);
    window.paPlayerPlace = { edges, side };
    const fullRadius = Math.min(this.fullRadius, this.roomFor(chances));
    const radii = chances.map((chance) => (chance ? Math.max(fullRadius * Math.sqrt(chance), 1.5) : 2.5));
    const ends = [film.ends.out[edges - 1], film.ends.in[edges - 1]];
    this.root.style.setProperty("--side", film.colours[side]);
    this.root.style.setProperty("--latest", film.colours.latest);
    this.part(".scrub").value = edges;
    this.part(".count").textContent = `${edges} of ${this.last}`;
    this.part(".story").textContent = story(film, edges);
    this.part(".degree").textContent = side === "in" ? "Received" : "Sent";
    [...this.part(".kinds").children].forEach((kind, place) => { kind.ariaCurrent = place === film.scenarios[edges - 1]; });
    [...this.part(".edges").children].forEach((path, edge) => { path.style.display = edge < edges ? "" : "none"; });
    [...this.part(".nodes").children].forEach((dot, node) => {
      dot.style.display = node < chances.length ? "" : "none";
      if (node >= chances.length) return;
      const [circle, label, title] = dot.children, roomy = radii[node] >= LABELLED_RADIUS;
      dot.classList.toggle("hollow", chances[node] === 0);
      circle.setAttribute("r", radii[node]);
      label.textContent = roomy || ends.includes(node) ? node : "";
      label.setAttribute("y", roomy ? 0 : -radii[node] - 7);
      title.textContent = `Account ${node}: ${percent(chances[node])}`;
    });
    this.point(ends, radii);
    this.rank(degrees, chances);
  }

  /** The first accounts hold most of the chance, so their dots are scaled down until none touches another. */
  roomFor(chances) {
    const first = chances.slice(0, FOUNDERS).map(Math.sqrt);
    const apart = (a, b) => Math.hypot(this.points[a][0] - this.points[b][0], this.points[a][1] - this.points[b][1]);
    return Math.min(...first.flatMap((size, a) => first.slice(0, a).map((other, b) => (0.7 * apart(a, b)) / (size + other))));
  }

  /** Draw the latest message from rim to rim. One to the sender itself is an arc over its dot. */
  point(ends, radii) {
    const [from, to] = ends.map((node) => this.points[node]), loop = from === to;
    const onward = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [leaving, arriving] = loop ? [-2.1, 2.1] : [onward, onward];
    const along = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
    const start = along(from, leaving, radii[ends[0]]), tip = along(to, arriving, -radii[ends[1]]);
    const bend = loop ? `C${along(start, leaving, 34)} ${along(tip, arriving, -38)} ` : "L";
    this.part(".latest").setAttribute("d", `M${start}${bend}${along(tip, arriving, -8)}`);
    this.part(".arrow").setAttribute("transform", `translate(${tip}) rotate(${(arriving * 180) / Math.PI})`);
  }

  rank(degrees, chances) {
    const order = [...chances.keys()].sort((a, b) => degrees[b] - degrees[a]);
    [...this.part("tbody").rows].forEach((row, place) => {
      const node = order[place];
      row.hidden = node === undefined;
      if (row.hidden) return;
      [node, degrees[node], percent(chances[node])].forEach((text, cell) => { row.cells[cell].textContent = text; });
      row.style.setProperty("--bar", `${(100 * chances[node]) / chances[order[0]]}%`);
    });
  }

  /** Slowly at first, while each message can be followed. A screen reader hears only where it stops. */
  play() {
    const advance = () => {
      this.show(this.edges + 1);
      if (this.edges === this.last || !this.root.isConnected) return this.pause();
      this.timer = setTimeout(advance, Math.max(FIRST_PAUSE_MS * 0.9 ** (this.edges - 2), LAST_PAUSE_MS));
    };
    if (this.edges === this.last) this.show(1);
    this.part(".story").ariaLive = "off";
    this.part(".play").textContent = "Pause";
    advance();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.part(".story").ariaLive = "polite";
    this.part(".play").textContent = "Play";
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  (root.player ??= new Player(root)).load(data);
}

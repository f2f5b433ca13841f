
/** Decisions by word, kept in the browser under the corpus's key. */
class Decisions {
  #key = `chengci-${data.summary.key}`;
  #byWord = new Map();

  constructor() {
    this.#stored(() => this.#read());
  }

  #read() {
    this.#byWord = new Map(JSON.parse(localStorage.getItem(this.#key) ?? "[]"));
  }

  #stored(action) {
    try {
      action();
    } catch {
      byId("storage").textContent = say("no_storage");
    }
  }

  of(word) {
    return this.#byWord.get(word) ?? "open";
  }

  set(word, decision) {
    // Another tab may have decided other words since.
    if (byId("storage").textContent !== say("no_storage")) this.#stored(() => this.#read());
    if (decision === "open") this.#byWord.delete(word);
    else this.#byWord.set(word, decision);
    this.#stored(() => localStorage.setItem(this.#key, JSON.stringify([...this.#byWord])));
  }

  words(decision) {
    return [...this.#byWord.keys()].filter((word) => this.of(word) === decision);
  }

  download(decision) {
    const lines = new Blob(this.words(decision).map((word) => `${word}\n`), { type: "text/plain;charset=utf-8" });
    html("a", { href: URL.createObjectURL(lines), download: `${decision}.txt` }).click();
  }
}

class WordTable {
  static ROWS_AT_ONCE = 80;
  words = rowsOf(data.words);
  #figures = ["count", "uses", "cohesion", "freedom", "confidence", "score"].filter((name) => name in data.words);
  #decisions = new Decisions();
  #least = {};
  #order = { by: "score", sign: -1 };
  #matches = [];
  #chosen = null;

  constructor() {
    const sliders = ["count", "cohesion", "freedom", "confidence"].filter((name) => name in data.words);
    if (this.words.length) byId("sliders").append(...sliders.map((name) => this.#slider(name)));
    for (const id of ["search", "new-only", "decided"]) byId(id).addEventListener("input", () => this.#filter());
    for (const decision of ["accepted", "rejected"]) {
      byId(`download-${decision}`).addEventListener("click", () => this.#decisions.download(decision));
    }
    byId("scroller").addEventListener("scroll", ({ target }) => {
      if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) this.#addRows();
    });
    document.addEventListener("keydown", (event) => this.#press(event));
    this.#sort();
    this.#countDecisions();
    this.#choose(this.#matches[0], false);
  }

  /** Show a word that was picked elsewhere on the page. */
  reveal(word) {
    byId("search").value = word.word;
    this.#filter();
    this.#choose(word, true);
    byId("words").scrollIntoView();
  }

  #slider(name) {
    const values = data.words[name].filter((value) => value !== null);
    const isLog = name === "count";
    const [low, high] = name === "confidence" ? [0, 1] : [Math.min(...values), Math.max(...values)].map((end) => (isLog ? Math.log(end) : end));
    const listed = this.words.filter((word) => word.listed).map((word) => word[name]);
    const start = name === "confidence" ? Math.floor(100 * Math.min(...listed, 0.5)) : 0;
    const input = html("input", { type: "range", id: `least-${name}`, min: 0, max: 100, value: start });
    const output = html("output");
    const read = () => {
      const value = scale(0, 100, low, high)(input.value);
      this.#least[name] = isLog ? Math.round(Math.exp(value)) : Math.floor(value * 100 + 1e-6) / 100;
      output.textContent = this.#format(name, this.#least[name]);
    };
    read();
    input.addEventListener("input", () => { read(); this.#filter(); });
    return html("label", { title: say(`${name}_help`), for: input.id }, `${say(name)} ≥ `, output, input);
  }

  #format(name, value) {
    if (value === null) return "";
    return ["count", "uses", "score"].includes(name) ? whole(value) : value.toFixed(2);
  }

  #sort(name) {
    if (name) this.#order = { by: name, sign: name === this.#order.by ? -this.#order.sign : name === "word" ? 1 : -1 };
    const { by, sign } = this.#order;
    const collator = new Intl.Collator("zh");
    this.words.sort((a, b) => sign * (by === "word" ? collator.compare(a.word, b.word) : a[by] - b[by]));
    const heading = (column) => html("th",
      { class: this.#width(column), ...(column === by && { "aria-sort": sign > 0 ? "ascending" : "descending" }) },
      html("button", { onclick: () => this.#sort(column), title: data.wording[`${column}_help`] ?? "" }, say(column)));
    byId("table").tHead.replaceChildren(html("tr", {}, ["word", ...this.#figures].map(heading), html("th", {}, say("review"))));
    this.#filter();
  }

  #width(column) {
    return ["uses", "cohesion", "freedom"].includes(column) ? "wide" : "";
  }

  #filter() {
    const query = byId("search").value.trim().normalize("NFKC").toLowerCase();
    const [newOnly, decided] = [byId("new-only").checked, byId("decided").value];
    const least = Object.entries(this.#least);
    this.#matches = this.words.filter((word) => (word.new || !newOnly)
      && word.word.toLowerCase().includes(query)
      && least.every(([name, value]) => (word[name] ?? value) >= value)
      && (decided === "all" || this.#decisions.of(word.word) === decided));
    byId("matches").textContent = say("matches", whole(this.#matches.length));
    byId("table").tBodies[0].replaceChildren();
    byId("scroller").scrollTop = 0;
    this.#addRows();
  }

  #addRows() {
    const body = byId("table").tBodies[0];
    const next = this.#matches.slice(body.rows.length, body.rows.length + WordTable.ROWS_AT_ONCE);
    body.append(...next.map((word) => this.#row(word)));
  }

  #row(word) {
    const classes = [this.#decisions.of(word.word), word.listed ? "" : "unlisted", word === this.#chosen ? "chosen" : ""];
    word.row = html("tr", { class: classes.join(" "), onclick: () => this.#choose(word, true) },
      html("td", {}, html("span", { class: "text" }, word.word), word.new > 0 && html("span", { class: "tag" }, say("new"))),
      this.#figures.map((name) => html("td", { class: this.#width(name) }, this.#format(name, word[name]))),
      html("td", {}, this.#buttons(word, "✓", "✗")));
    return word.row;
  }

  #buttons(word, ...texts) {
    return [["accepted", "accept"], ["rejected", "reject"]].map(([decision, verb], index) => {
      const isOn = this.#decisions.of(word.word) === decision;
      const onclick = (event) => { event.stopPropagation(); this.#decide(word, isOn ? "open" : decision); };
      return html("button", { class: decision, "aria-pressed": isOn, "aria-label": say(verb), onclick }, texts[index] ?? say(verb));
    });
  }

  #redraw(word) {
    if (word?.row?.isConnected) word.row.replaceWith(this.#row(word));
  }

  #decide(word, decision) {
    this.#decisions.set(word.word, decision);
    this.#redraw(word);
    this.#countDecisions();
    if (word === this.#chosen) this.#describe(word);
  }

  #countDecisions() {
    for (const decision of ["accepted", "rejected"]) {
      const count = this.#decisions.words(decision).length;
      Object.assign(byId(`download-${decision}`), { textContent: `↓ ${say(decision)} ${whole(count)}`, disabled: !count });
    }
  }

  #choose(word, opens) {
    if (!word) return;
    const before = this.#chosen;
    this.#chosen = word;
    [before, word].forEach((each) => this.#redraw(each));
    byId("detail").classList.toggle("open", opens);
    this.#describe(word);
  }

  #press(event) {
    const { top, bottom } = byId("scroller").getBoundingClientRect();
    const isTyping = event.target.matches("input:not([type=checkbox]), select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || bottom < 150 || top > innerHeight - 100) return;
    const key = event.key.toLowerCase();
    const at = this.#matches.indexOf(this.#chosen);
    const decision = at < 0 ? null : { a: "accepted", r: "rejected", u: "open" }[key];
    const move = { arrowdown: 1, j: 1, arrowup: -1, k: -1, a: 1, r: 1, u: 0 }[key];
    if (move === undefined) return;
    event.preventDefault();
    if (decision) this.#decide(this.#chosen, decision);
    const next = this.#matches[at + move];
    if (next && !next.row?.isConnected) this.#addRows();
    this.#choose(next, false);
    next?.row.scrollIntoView({ block: "nearest" });
  }

  #describe(word) {
    const neighbours = (side) => {
      const most = Math.max(...(word[side] ?? []).map(([, count]) => count));
      return html("div", {}, html("h3", {}, say(side)), (word[side] ?? []).map(([text, count]) =>
        html("div", { class: "neighbour" },
          text ? html("span", { title: text }, text) : html("span", { class: "note" }, say("boundary")),
          html("i", { style: `width:${(100 * count) / most}%` }), html("small", {}, whole(count)))));
    };
    const panel = byId("detail");
    const close = html("button", { class: "close", onclick: () => panel.classList.remove("open") }, say("close"));
    panel.replaceChildren(
      html("h2", {}, word.word, !word.listed && html("span", { class: "tag" }, say("not_listed"))),
      html("p", { class: "note" }, this.#figures.map((name) => `${say(name)}\u00a0${this.#format(name, word[name])}`).join(" · ")),
      html("div", { class: "choices" }, this.#buttons(word), close),
      html("div", { class: "pair" }, neighbours("left"), neighbours("right")),
      html("h3", {}, say("contexts")),
      ...(word.contexts ?? []).map(([before, after]) => html("p", { class: "context" }, before, html("mark", {}, word.word), after)));
    if (data.trends) panel.append(html("h3", {}, curveTitle()), curveOf(word.word, panel.clientWidth - 34, 90));
  }
}

const TYPES = ["person", "place", "organization", "work", "term"];
const FORMATS = {
  count: whole,
  uses: whole,
  cohesion: hundredths,
  freedom: hundredths,
  confidence: hundredths,
  score: whole,
};
const figure = (row, name) =>
  row[name] === null ? "" : (name === "score" && row.score < 100 ? tenths : FORMATS[name])(row[name]);
const tag = (text, kind = "") => html("span", { class: `tag ${kind}` }, text);

/** The words, or the names and terms: a table to filter, sort, review and download. */
class List {
  static PAGE = 50;
  static LIMITS = Object.keys(BLANK).filter((key) => /^(min|max)_/.test(key));
  static FILTERS = ["search", "show", "new", "type", "review", ...List.LIMITS];
  #sorted = { by: "", rows: null };

  constructor(name, { columns, total, total_new: totalNew }) {
    Object.assign(this, { name, total, totalNew, rows: rowsOf(columns), hasTypes: "type" in columns });
    for (const row of this.rows) Object.assign(row, { folded: fold(row.word), length: [...row.word].length });
    this.byWord = new Map(this.rows.map((row) => [row.word, row]));
    this.listed = this.rows.filter((row) => row.listed);
    this.figures = Object.keys(FORMATS).filter((figureName) => figureName in columns);
  }

  /** The rows that pass the filters, in the chosen order. */
  matches(show = state.show) {
    const query = fold(state.search);
    const limits = List.LIMITS.flatMap((key) => {
      const [[end, name], limit] = [key.split("_"), parseFloat(fold(state[key]).replaceAll(",", ""))];
      if (Number.isNaN(limit) || !["length", ...this.figures].includes(name)) return [];
      return (row) => row[name] !== null && (end === "min" ? row[name] >= limit : row[name] <= limit);
    });
    const wantsMissed = show === "missed" && this.rows.length > this.listed.length;
    return this.#inOrder().filter(
      (row) =>
        Boolean(row.listed) !== wantsMissed &&
        row.folded.includes(query) &&
        (row.new || !state.new) &&
        (row.type === state.type || !state.type || !this.hasTypes) &&
        (decisions.of(row.word) === state.review || !state.review) &&
        limits.every((passes) => passes(row)),
    );
  }

  /** The highlight is on the chosen word or, if that no longer matches, the next. The page shown always holds it. */
  position() {
    const [matches, order] = [this.matches(), this.#inOrder()];
    const chosen = order.indexOf(this.byWord.get(state.word));
    let at = 0;
    for (const row of order.slice(0, Math.max(chosen, 0))) if (row === matches[at]) at += 1;
    return { matches, at: Math.max(0, Math.min(at, matches.length - 1)) };
  }

  #inOrder() {
    const name = state.sort.replace(/^-/, "");
    if (name !== "word" && !this.figures.includes(name)) return this.rows;
    if (this.#sorted.by !== state.sort) {
      const compare = name === "word" ? new Intl.Collator("zh").compare : (a, b) => a - b;
      const sign = state.sort.startsWith("-") ? -1 : 1;
      this.#sorted = { by: state.sort, rows: [...this.rows].sort((a, b) => sign * compare(a[name], b[name])) };
    }
    return this.#sorted.rows;
  }

  addView() {
    const suggest = () => {
      const { matches, at } = this.position();
      return { word: matches[at]?.word ?? "", mark: "" };
    };
    addView(
      this.name,
      suggest,
      html("h2", say(this.name)),
      note(say(`${this.name}_help`), this.#partHeld()),
      html("div.card.filters", this.#controls()),
      region(html("div.card.list"), [...List.FILTERS, "sort", "word", "decisions"], () => this.#table()),
      glossary([...this.figures, "new", "length"]),
    );
  }

  #partHeld() {
    const heldNew = this.listed.filter((row) => row.new).length;
    return (
      this.listed.length < this.total &&
      html(
        "span.part",
        say("part_held", whole(this.listed.length), whole(this.total), this.hasTypes ? "terms" : "discover"),
        heldNew < this.totalNew ? say("part_of_new", whole(heldNew), whole(this.totalNew)) : say("all_of_new"),
      )
    );
  }

  #controls() {
    const resets = SEARCH_RESETS;
    const field = (key, label) =>
      control("input", key, { inputmode: "decimal", "aria-label": label, placeholder: say(key.slice(0, 3)) }, resets);
    const limit = (name, hasMost) =>
      html(
        "span.limit",
        { title: say(`${name}_help`) },
        say(name),
        field(`min_${name}`, `${say(name)} ≥`),
        hasMost && ["–", field(`max_${name}`, `${say(name)} ≤`)],
      );
    const choices = (first, values) => [["", say(first)], ...values.map((value) => [value, say(value)])];
    return [
      html(
        "div.line",
        searchBox("search", say("search_words"), resets),
        this.hasTypes && menu("type", say("type"), choices("all_types", TYPES), resets),
        this.rows.length > this.listed.length && menu("show", say("listed"), choices("listed", ["missed"]), resets),
        menu("review", say("review"), choices("all_decisions", ["open", "accepted", "rejected"]), resets),
        html("label", control("input", "new", { type: "checkbox" }, resets), say("new_only")),
      ),
      html(
        "div.line",
        this.figures.includes("count") && limit("count", true),
        limit("length", true),
        ["cohesion", "freedom", "confidence"].filter((name) => this.figures.includes(name)).map((name) => limit(name)),
      ),
    ];
  }

  #table() {
    const { matches, at } = this.position();
    const start = isPrinting ? 0 : at - (at % List.PAGE);
    const shown = matches.slice(start, start + (isPrinting ? printedRows(100) : List.PAGE));
    const clear = () => go(Object.fromEntries(List.FILTERS.map((key) => [key, ""])));
    const turn = (text, label, to) =>
      button(
        text,
        () => {
          go({ word: matches[to].word, sheet: "" });
          byId(this.name).scrollIntoView();
        },
        { "aria-label": say(label), class: label, disabled: matches[to] ? null : "" },
      );
    return [
      html(
        "div.line.bar",
        html("span.matches", { role: "status" }, say("word_count", whole(matches.length))),
        List.FILTERS.some((key) => state[key]) && button(say("clear"), clear, { class: "clear" }),
        button(say("csv"), () => download(`${this.name}.csv`, this.#csv(this.matches())), { class: "csv" }),
      ),
      html(
        "table",
        html(
          "thead",
          html(
            "tr",
            ["word", ...this.figures].map((name) => this.#heading(name)),
            html("th", say("review")),
          ),
        ),
        html(
          "tbody",
          shown.map((row) => this.#row(row, row === matches[at])),
        ),
      ),
      !matches.length && this.#whyEmpty(),
      isPrinting &&
        shown.length < matches.length &&
        note(say("printed_part", whole(shown.length), whole(matches.length))),
      html(
        "div.line.bar.pager",
        html("span.note.keys", say("keys")),
        matches.length > List.PAGE && [
          html("span.note", `${whole(start + 1)}–${whole(start + shown.length)}`),
          turn("‹", "previous", start - List.PAGE),
          turn("›", "next", start + List.PAGE),
        ],
      ),
    ];
  }

  #whyEmpty() {
    const missed = this.matches("missed").length;
    return html(
      "div.empty",
      html("p", say(this.listed.length ? "no_match" : "nothing")),
      this.#partHeld(),
      missed && button(say("try_missed", whole(missed)), () => go({ show: "missed" })),
    );
  }

  #heading(name) {
    const order = { [name]: "ascending", [`-${name}`]: "descending" }[state.sort] ?? null;
    const isDownwards = order ? order === "ascending" : name !== "word";
    const onclick = () => go({ sort: `${isDownwards ? "-" : ""}${name}`, word: "", sheet: "" });
    // Browsers leave buttons out of the heading that they repeat on each sheet.
    return html(
      "th",
      { class: name, "aria-sort": order },
      isPrinting ? say(name) : html("button", { onclick, title: data.wording[`${name}_help`] ?? null }, say(name)),
    );
  }

  #row(row, isChosen) {
    return html(
      "tr",
      { class: `${decisions.of(row.word)} ${isChosen ? "chosen" : ""}`, onclick: () => pick(row.word) },
      html("td", html("span.text", row.word), tagsOf(row)),
      this.figures.map((name) => html("td", { class: name }, figure(row, name))),
      html("td", decisionButtons(row.word)),
    );
  }

  /** With a byte order mark for Excel, and an apostrophe before any text that it would run as a formula. */
  #csv(rows) {
    const names = present(["word", this.hasTypes && "type", this.figures]);
    const cell = (value) =>
      typeof value === "string" ? `"${value.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"` : value;
    const lines = rows.map((row) =>
      [...names.map((name) => row[name]), Boolean(row.new), decisions.of(row.word)].map(cell),
    );
    return `\ufeff${[[...names, "new", "review"], ...lines].map((line) => `${line.join(",")}\r\n`).join("")}`;
  }

  press(key) {
    const { matches, at } = this.position();
    const decision = { a: "accepted", r: "rejected" }[key];
    const row = byId(this.name).querySelector(".chosen")?.getBoundingClientRect();
    // A row that has been scrolled out of sight is brought back, not decided unseen.
    if (!row || (decision && (row.bottom < byId("menu").offsetHeight || row.top > innerHeight))) return;
    if (decision) decide([[matches[at].word, decision]]);
    const next = matches[at + (key === "k" ? -1 : 1)] ?? matches[at];
    go({ word: next.word }, "keys");
  }
}

const tagsOf = (row) => [
  row.type && tag(say(row.type), row.type),
  row.new && tag(say("new"), "new"),
  !row.listed && tag(say("not_listed")),
];
const lists = new Map(
  ["words", "terms"].filter((name) => data[name]).map((name) => [name, new List(name, data[name])]),
);
const listedOf = (name) => lists.get(name)?.listed ?? [];

function pressKey(event) {
  const list = lists.get(currentView());
  const isTyping = event.target.matches("input:not([type=checkbox])");
  if (isTyping && list && event.key === "Enter" && !event.isComposing) event.target.blur();
  // A filter's menu keeps the focus once it is set. It needs the arrows, but the letters are for the review.
  const isChoosing = event.target.matches("select") && (!list || event.key.startsWith("Arrow"));
  if (isTyping || isChoosing || event.ctrlKey || event.metaKey || event.altKey) return;
  // With an input method on, a letter arrives as "Process" and only its place on the keyboard is known.
  const name = (event.key === "Process" ? event.code.replace("Key", "") : event.key).toLowerCase();
  const key = { arrowdown: "j", arrowup: "k" }[name] ?? name;
  if (key === "escape") go({ sheet: "" });
  else if (key === "u") undo();
  else if (list && ["a", "r", "j", "k"].includes(key)) list.press(key);
  else return;
  event.preventDefault();
  if (list) byId(list.name).querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

/**
 * Whether each word is accepted, rejected or open. The browser stores one item for each word, so two tabs never
 * write over each other's work. A word that this report was made to `--include` starts as accepted.
 */
class Decisions {
  static #ITEM = /^chengci:(\w+):(.+)$/s;
  /** Goes up with every change. */
  version = 0;
  isStored = true;
  #own = new Map();
  #included = new Set(data.summary.included);
  #undoable = [];

  /** Take in what other tabs have decided. */
  refresh() {
    if (this.isStored)
      this.#storing(() => {
        this.#own = this.#byCorpus().get(data.summary.key) ?? new Map();
      });
    this.version += 1;
  }

  of(word) {
    return this.#own.get(word)?.decision ?? (this.#included.has(word) ? "accepted" : "open");
  }

  /** In the order in which they were decided. */
  words(decision) {
    const time = (word) => this.#own.get(word)?.time ?? 0;
    const decided = [...new Set([...this.#included, ...this.#own.keys()])];
    return decided.filter((word) => this.of(word) === decision).sort((a, b) => time(a) - time(b));
  }

  get isUntouched() {
    return !this.#own.size;
  }

  /** `changes` are pairs of a word and its decision. One undo takes them all back. */
  set(changes) {
    this.#undoable.push(changes.map(([word]) => [word, this.of(word)]));
    this.#write(changes);
  }

  /** Returns the words that it changed. */
  undo() {
    const changes = this.#undoable.pop() ?? [];
    this.#write(changes);
    return changes.map(([word]) => word);
  }

  /** The reviews of other corpora in this browser: the same text may have come in other files. */
  others() {
    const reviews = this.#storing(() =>
      [...this.#byCorpus()]
        .filter(([key]) => key !== data.summary.key)
        .map(([key, words]) => ({
          sources: localStorage.getItem(`chengci:${key}`),
          changes: [...words]
            .map(([word, { decision }]) => [word, decision])
            .filter(([word, decision]) => decision !== "open" && this.of(word) === "open"),
        })),
    );
    return (reviews ?? []).filter(({ changes }) => changes.length);
  }

  #write(changes) {
    const time = Date.now();
    changes.forEach(([word, decision], index) =>
      this.#own.set(word, { decision, time: time + index / changes.length }),
    );
    this.#storing(() => {
      localStorage.setItem(`chengci:${data.summary.key}`, data.summary.sources);
      for (const [word] of changes)
        localStorage.setItem(`chengci:${data.summary.key}:${word}`, JSON.stringify(this.#own.get(word)));
    });
    this.version += 1;
  }

  #byCorpus() {
    const corpora = new Map();
    for (const [name, item] of Object.entries(localStorage)) {
      const [, key, word] = name.match(Decisions.#ITEM) ?? [];
      if (key) corpora.set(key, (corpora.get(key) ?? new Map()).set(word, JSON.parse(item)));
    }
    return corpora;
  }

  /** Storage may be switched off or full. The review then lives in this tab alone, and the page says so. */
  #storing(action) {
    try {
      return action();
    } catch {
      this.isStored = false;
      return null;
    }
  }
}

const decisions = new Decisions();
let toastTimer;

function toast(text, canUndo) {
  byId("toast").replaceChildren(...present([text, canUndo && button(say("undo"), undo)]));
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    byId("toast").hidden = true;
  }, 5000);
}

function decide(changes) {
  decisions.set(changes);
  const [word, decision] = changes[0];
  toast(changes.length > 1 ? say("decided_many", whole(changes.length)) : `${say(decision)} · ${word}`, true);
  draw();
}

function undo() {
  const words = decisions.undo();
  toast(
    words.length
      ? `${say("undone")} · ${words.length > 1 ? say("word_count", whole(words.length)) : words[0]}`
      : say("nothing_to_undo"),
  );
  if (words.length === 1 && lists.has(currentView())) go({ word: words[0] }, "keys");
  draw();
}

/** Pressing the button that is on takes the decision back. */
function decisionButtons(word, withText) {
  return [
    ["accepted", "accept", "✓"],
    ["rejected", "reject", "✗"],
  ].map(([decision, verb, sign]) => {
    const isOn = decisions.of(word) === decision;
    const onclick = (event) => {
      event.stopPropagation();
      decide([[word, isOn ? "open" : decision]]);
    };
    const attributes = {
      class: `${withText ? "button" : "sign"} ${verb}`,
      "aria-pressed": isOn,
      "aria-label": `${say(verb)} ${word}`,
      onclick,
    };
    return html("button", attributes, withText ? `${sign} ${say(verb)}` : sign);
  });
}

const chip = (word, mark, ...extras) =>
  html(
    "button",
    { class: `chip ${decisions.of(word)}`, "data-word": word, onclick: () => pick(word, mark) },
    word,
    extras,
  );

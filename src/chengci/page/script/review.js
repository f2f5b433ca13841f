const LIST_OPTIONS = { accepted: "--include", rejected: "--exclude" };

/** The command names only the files that have words, since the others have not been downloaded. */
function nextCommand() {
  const files = Object.entries(LIST_OPTIONS).filter(([decision]) => decisions.words(decision).length);
  return [data.summary.command, ...files.map(([decision, option]) => `${option} ${decision}.txt`)].join(" ");
}

async function loadDecisions(decision, input) {
  const text = await input.files[0].text();
  const words = text
    .split(/[\r\n]+/)
    .map((line) => line.split("\t")[0].trim())
    .filter((word) => word && !word.startsWith("#"));
  input.value = "";
  if (/[\0\ufffd]/.test(text)) toast(say("not_utf8"));
  else if (words.length) decide([...new Set(words)].map((word) => [word, decision]));
  else toast(say("empty_file"));
}

function decisionCard(decision) {
  const file = html("input", {
    id: `load-${decision}`,
    type: "file",
    accept: ".txt",
    hidden: "",
    onchange: () => loadDecisions(decision, file),
  });
  const save = () => {
    decisions.refresh();
    download(
      `${decision}.txt`,
      decisions
        .words(decision)
        .map((word) => `${word}\n`)
        .join(""),
    );
  };
  const decided = (word) =>
    html(
      "span.key",
      html("button.text", { onclick: () => pick(word) }, word),
      html(
        "button.remove",
        { "aria-label": `${say("take_back")} ${word}`, onclick: () => decide([[word, "open"]]) },
        "×",
      ),
    );
  return html(
    "div.card",
    file,
    region(html("div", { id: decision }), ["decisions", "find", "more"], () => {
      const words = decisions.words(decision).reverse();
      return [
        html(
          "div.line.bar",
          html("h3", `${say(decision)} · ${whole(words.length)}`),
          button(say("load"), () => file.click()),
          button(`↓ ${decision}.txt`, save, { id: `download-${decision}`, class: "main" }),
        ),
        words.length
          ? html(
              "div.chips",
              someOf(
                words.filter((word) => fold(word).includes(fold(state.find))),
                decided,
                200,
              ),
            )
          : note(say("nothing")),
      ];
    }),
  );
}

function addReview() {
  const warnings = () => [
    !decisions.isStored && html("p.warning", say("no_storage")),
    decisions.isUntouched && data.summary.has_rejected && html("p.warning", say("load_rejected")),
  ];
  const others = () =>
    decisions.others().map(({ sources, changes }) =>
      html(
        "div.card.line.bar",
        html("span.note", say("other_review", whole(changes.length), sources)),
        button(say("bring_in"), () => decide(changes)),
      ),
    );
  addView(
    "review",
    () => ({ word: "", mark: "" }),
    html("h2", say("review")),
    note(say("review_help")),
    region(html("div", { id: "warnings" }), ["decisions"], warnings),
    html("div.card.line.controls", searchBox("find", say("search_words"), SEARCH_RESETS)),
    Object.keys(LIST_OPTIONS).map(decisionCard),
    html(
      "div.card",
      html("h3", say("next_run")),
      note(say("next_run_help")),
      region(html("pre", { id: "command" }), ["decisions"], nextCommand),
    ),
    region(html("div", { id: "other-reviews" }), ["decisions"], others),
  );
  byId("to-review").append(
    region(html("span"), ["decisions"], () => {
      const count = sum(Object.keys(LIST_OPTIONS).map((decision) => decisions.words(decision).length));
      return count && tag(decisions.isStored ? whole(count) : say("not_stored", whole(count)));
    }),
  );
}

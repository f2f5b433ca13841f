
function showSummary(summary, table) {
  document.title = `${summary.sources} · ${say("title")}`;
  byId("sources").textContent = summary.sources;
  byId("settings").append(say("settings"), ...summary.settings.map((setting) => html("span", {}, setting)));
  const facts = { units: summary.units, posts: summary.posts, candidates: summary.candidates, listed_words: summary.listed };
  byId("facts").append(...Object.entries(facts).filter(([, number]) => number).map(([name, number]) =>
    html("div", {}, html("dt", {}, say(name)), html("dd", {}, whole(number)))));

  const listed = table.words.filter((word) => word.listed);
  const newWords = listed.filter((word) => word.new).sort((a, b) => a.new - b.new);
  for (const [id, words] of [["leading", listed], ["leading-new", newWords]]) {
    byId(id).append(...words.slice(0, 30).map((word, rank) =>
      html("button", { style: `font-size:${14 + 14 * 0.88 ** rank}px`, onclick: () => table.reveal(word) }, word.word)));
    if (!words.length) byId(id).append(say("nothing"));
  }
  const missed = table.words.length - listed.length;
  byId("words-part").textContent =
    (listed.length < summary.listed ? say("words_part", whole(listed.length), whole(summary.listed)) : "")
    + (missed ? say("near_misses", whole(missed)) : "");
}

function showDistribution(distribution) {
  const matrix = byId("matrix");
  keepDrawn(matrix, () => matrix.replaceChildren(...scatterMatrix(distribution, Math.floor(matrix.clientWidth / 3))));
}

showSummary(data.summary, new WordTable());
for (const [id, show] of Object.entries({ trends: showTrends, groups: showGroups, distribution: showDistribution })) {
  if (data[id]) show(data[id]);
  else byId(id).hidden = document.querySelector(`nav a[href="#${id}"]`).hidden = true;
}

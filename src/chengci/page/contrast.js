
const curves = new Map(data.trends?.curves);
const curveTitle = () => (data.trends.step > 1 ? say("curve_steps", data.trends.step) : say("curve"));

function curveOf(word, width, height) {
  const { points } = data.trends;
  if (!curves.has(word)) return html("p", { class: "note" }, say("no_curve"));
  return curve(dense(curves.get(word), points.length), points, Math.max(width, 200), height);
}

function exampleOf(row) {
  const expected = row.expected < 10 ? row.expected.toFixed(2) : whole(row.expected);
  return [`${row.period ?? row.group} · `, say("against", whole(row.count), expected), ...highlighted(row.example, row.word)];
}

/** `[name, rows]` for each period or group. */
function slicesOf(rows, column) {
  const slices = new Map();
  for (const row of rows) slices.set(row[column], [...(slices.get(row[column]) ?? []), row]);
  return [...slices];
}

/** A line of words for each slice that matches the search, a screenful at a time. */
function listSlices(list, slices, search, heading, pick, limit = 40) {
  const query = search.value.trim().toLowerCase();
  const matches = slices.filter(([name, rows]) =>
    [name, ...rows.map((row) => row.word)].some((text) => text.toLowerCase().includes(query)));
  const chip = (row) => html("button", { class: row.first ? "chip first" : "chip", onclick: () => pick(row) }, row.word);
  list.replaceChildren(...matches.slice(0, limit).map(([name, rows]) =>
    html("div", { class: "slice" }, html("b", {}, heading(name)), html("div", {}, rows.map(chip)))));
  if (!matches.length) list.append(html("p", { class: "note" }, say("nothing")));
  if (matches.length > limit) {
    const onclick = () => listSlices(list, slices, search, heading, pick, 2 * limit);
    list.append(html("button", { class: "more", onclick }, say("more", whole(matches.length - limit))));
  }
}

function showTrends({ rows: columns }) {
  const rows = rowsOf(columns);
  const periods = slicesOf(rows, "period");
  const orders = {
    earliest: periods,
    latest: [...periods].reverse(),
    hottest: [...periods].sort((a, b) => b[1][0].score - a[1][0].score),
  };
  let picked = orders.hottest[0]?.[1][0];
  function draw() {
    byId("curve").parentNode.hidden = !picked;
    if (!picked) return;
    byId("curve-title").replaceChildren(html("mark", {}, picked.word), ` · ${curveTitle()}`);
    byId("curve").replaceChildren(curveOf(picked.word, byId("curve").clientWidth, 150));
    byId("curve-example").replaceChildren(...exampleOf(picked));
  }
  const pick = (row) => { picked = row; draw(); };
  const list = () => listSlices(byId("periods"), orders[byId("period-order").value], byId("period-search"), (name) => name.replace("T", " "), pick);
  for (const id of ["period-search", "period-order"]) byId(id).addEventListener("input", list);
  byId("trends-part").textContent = say("trends_part") + say("rows_part", data.summary.each, whole(rows.length));
  list();
  keepDrawn(byId("curve"), draw);
}

function showGroups({ rows: columns, posts, plotted, sizes, counts }) {
  const rows = rowsOf(columns);
  const postsOf = new Map(posts);
  const groups = slicesOf(rows, "group");
  const heading = (name) => [name, html("small", {}, say("post_count", whole(postsOf.get(name))))];
  const pick = (row) => byId("group-example").replaceChildren(...exampleOf(row));
  const list = () => listSlices(byId("group-list"), groups, byId("group-search"), heading, pick);
  byId("group-search").addEventListener("input", list);
  byId("groups-part").textContent = say("groups_part") + say("rows_part", data.summary.each, whole(rows.length));
  list();
  if (rows.length) pick(rows[0]);

  byId("versus-card").hidden = plotted.length < 2;
  if (plotted.length < 2) return;
  const menus = [byId("group-x"), byId("group-y")];
  const byWord = counts.map(([word, cells]) => [word, dense(cells, plotted.length)]);
  function draw() {
    const pair = menus.map((menu) => menu.selectedIndex);
    const of = (values) => pair.map((index) => values[index]);
    const words = byWord.map(([word, all]) => ({ word, counts: of(all) }));
    byId("versus").replaceChildren(versus(words, of(plotted), of(sizes), Math.min(byId("versus").clientWidth, 860)));
  }
  menus.forEach((menu, side) => {
    menu.append(...plotted.map((name) => html("option", {}, name)));
    menu.selectedIndex = side;
    menu.addEventListener("input", draw);
  });
  keepDrawn(byId("versus"), draw);
}

const timelineView = isBook ? "chapters" : "trends";
const hotWords = groupedBy(rowsOf(data.timeline?.hot), "at");

/** Under --since or --until an event may run past the page's periods, so it keeps its own dates beside its places. */
const events = rowsOf(data.timeline?.events).map(({ start, end, peak, ...event }, index) => ({
  ...event,
  mark: `event:${index}`,
  dates: [...new Set([start, end])].map(spaced).join(" – "),
  peakDate: spaced(peak),
  start: placeOf.get(start) ?? 0,
  end: placeOf.get(end) ?? periods.length - 1,
  peak: placeOf.get(peak) ?? -1,
}));
const strongestFirst = (a, b) => b.score - a.score;

/** A word's row of `trends` or `groups`, in words. */
const evidence = (row, more) => [
  note(
    say(
      "against",
      row.word,
      whole(row.count),
      (row.expected < 10 ? hundredths : whole)(row.expected),
      tenths(row.score),
    ),
    more,
    row.first && say("is_first"),
  ),
  quotation(row.example, [row.word]),
];

marks.set("period", (name, word) => {
  if (!placeOf.has(name)) return null;
  const at = placeOf.get(name);
  const [rows, posts] = [hotWords.get(at) ?? [], data.timeline.posts[at]];
  const row = rows.find((each) => each.word === word) ?? (!word && rows[0]);
  const shown = row ? row.word : word;
  const count = posts && curves.has(shown) ? curveOf(shown)[at] : null;
  const body = row
    ? evidence(row, count > row.count && say("with_longer", whole(count)))
    : count !== null && note(say("count_in", word, whole(count)));
  return {
    title: `${periodName(at)} · ${posts ? say("post_count", whole(posts)) : say("no_posts")}`,
    body,
    words: rows.map((each) => each.word),
  };
});

const eventFigures = (event) => say("event_figures", whole(event.count), event.peakDate, tenths(event.score));

marks.set("event", (index) => {
  const event = events[Number(index)];
  return (
    event && {
      title: event.dates,
      body: [note(eventFigures(event)), quotation(event.example, event.words)],
      words: event.words,
    }
  );
});

/** Of items `{ start, end, words, score }`, those within the zoom that match the search, in the chosen order. */
function searched(items) {
  const [[first, last], dated, query] = [span(), periodsMatching(state.find), fold(state.find)];
  const found = items.filter(
    ({ start, end, words }) =>
      end >= first &&
      start <= last &&
      (!query || words.some((word) => fold(word).includes(query)) || dated.some((at) => start <= at && at <= end)),
  );
  const orders = new Map([
    ["earliest", (a, b) => a.start - b.start],
    ["latest", (a, b) => b.start - a.start],
    ["strongest", strongestFirst],
  ]);
  return found.sort(orders.get(state.order) ?? orders.get(isBook ? "earliest" : "strongest"));
}

function searchedList(id, items, render) {
  const orders = isBook ? ["earliest", "strongest"] : ["strongest", "latest", "earliest"];
  return html(
    "div.card",
    html(
      "div.line.bar.controls",
      searchBox("find", say(isBook ? "search_chapters" : "search_periods"), SEARCH_RESETS),
      menu(
        "order",
        say("order"),
        orders.map((order) => [order, say(order)]),
      ),
    ),
    region(html("div", { id }), ["find", "order", "from", "to", "more", "decisions"], () =>
      items.length ? someOf(searched(items), render) : html("p.empty", say("none_stands_out")),
    ),
  );
}

const slice = (heading, small, mark, ...content) =>
  html(
    "div.slice",
    html(
      "button.heading",
      { onclick: () => pick("", mark) },
      html(
        "b",
        heading.split(/(?<= )/).map((part) => html("span", part)),
      ),
      html("small", small),
    ),
    html("div", content),
  );

const eventRow = (event) =>
  slice(
    event.dates,
    say("event_count", whole(event.count)),
    event.mark,
    html(
      "div.chips",
      event.words.slice(0, 8).map((word) => chip(word, event.mark)),
    ),
    quotation(event.example, event.words),
  );

function eventChart(width) {
  const [first, last] = span();
  const query = fold(state.find);
  const shown = searched(events)
    .filter(({ peak }) => first <= peak && peak <= last)
    .sort(strongestFirst)
    .slice(0, query ? 2000 : width / 2);
  const chart = timeFrame(
    width,
    340,
    [0.8 * (shown.at(-1)?.score ?? 0), 1.06 * (shown[0]?.score ?? 1)],
    say("strength"),
  );
  const { x, y } = chart;
  const largest = greatest(shown.map(({ count }) => count));
  const points = shown.map((event, rank) => ({
    event,
    x: x(event.peak),
    y: y(event.score),
    radius: 2.5 + 7 * Math.sqrt(event.count / largest),
    text: event.words[0],
    attributes: pointable(
      rank < width / 40 ? "series-0" : "plain",
      () => [event.dates, html("b", event.words.slice(0, 4).join(" · ")), eventFigures(event)],
      () => pick("", event.mark),
    ),
  }));
  const bubbles = points.map(({ event, attributes, ...at }) =>
    svg(
      "g",
      attributes,
      svg("path.duration", { d: `M${x(Math.max(event.start, first))} ${at.y}H${x(Math.min(event.end, last))}` }),
      svg("circle", { cx: at.x, cy: at.y, r: at.radius }),
    ),
  );
  return [
    filled(chart.node, [bubbles.reverse(), labels(points.slice(0, Math.ceil(width / 40)), chart, 40)]),
    note(shown.length ? say("events_drawn", whole(shown.length)) : say(events.length ? "no_match" : "none_stands_out")),
  ];
}

function addEvents() {
  addView(
    "events",
    () => ({ word: "", mark: searched(events)[0]?.mark ?? "" }),
    html("h2", say("events")),
    note(
      say("events_help"),
      say("period_is", periodLength(), data.timeline.baseline),
      events.length < data.timeline.total_events &&
        say("part_of_events", whole(events.length), whole(data.timeline.total_events)),
    ),
    html("div.card", region(html("div", { id: "event-chart" }), ["from", "to", "find"], eventChart), zoomControls()),
    searchedList("event-list", events, eventRow),
    glossary(["event_posts", "strength"]),
  );
}

function addTrends() {
  const items = range(0, periods.length)
    .filter((at) => data.timeline.posts[at])
    .map((at) => {
      const rows = hotWords.get(at) ?? [];
      return { start: at, end: at, rows, words: rows.map(({ word }) => word), score: rows[0]?.score ?? 0 };
    });
  const whyNone = (at) =>
    say(!at && !data.timeline.has_earlier ? "no_baseline" : data.timeline.is_cut ? "none_held" : "none_stands_out");
  const render = ({ start, rows }) => {
    const mark = `period:${periods[start]}`;
    const chips = rows.map((row) => chip(row.word, mark, row.first && html("i.first", { title: say("first") })));
    return slice(
      periodName(start),
      say("post_count", whole(data.timeline.posts[start])),
      mark,
      rows.length ? html("div.chips", chips) : note(whyNone(start)),
    );
  };
  const suggest = () => {
    if (!state.find) return { word: chartedWords()[0] ?? "", mark: "" };
    const [best] = searched(items);
    return {
      word: best?.words.find((word) => fold(word).includes(fold(state.find))) ?? "",
      mark: best ? `period:${periods[best.start]}` : "",
    };
  };
  addView(
    timelineView,
    suggest,
    html("h2", say(timelineView)),
    note(
      isBook
        ? say("chapters_help", data.timeline.baseline)
        : [say("trends_help"), say("period_is", periodLength(), data.timeline.baseline)],
      say("rows_held", data.summary.each),
      data.timeline.is_cut && say("rows_cut"),
    ),
    curvesCard(),
    searchedList("periods", items, render),
    glossary(["curve", "expected", "strength", "first"]),
  );
}

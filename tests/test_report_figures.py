"""Every figure on the page is the one that the other commands give for the same input."""

import re
from collections import Counter

import polars as pl
import pytest
from browsing import SILENT_DAYS, field, filtered_rows, shown, slices, texts
from conftest import NAMES, POSTS, STORY

import chengci
from chengci.lexicon import learning
from chengci.lexicon.lexicon import contents_of
from chengci.measure import occurrences
from chengci.read import in_general_dictionary

pytest_plugins = ["browsing"]


@pytest.fixture(scope="module")
def discovered(years):
    return chengci.discover(years)


@pytest.fixture(scope="module")
def hot(years):
    return chengci.trends(years, top=10)


def assert_same_rows(rows, table, figures):
    assert [row["word"] for row in rows] == table["word"].to_list()
    for name in figures:
        assert [float(row[name]) for row in rows] == pytest.approx(table[name].to_list(), abs=1e-4)


def words_of(page):
    return [row["word"] for row in filtered_rows(page)]


def point_at(page, chart, share):
    """Move the pointer to a share of the way along a chart's axis."""
    page.locator(f"{chart} svg").scroll_into_view_if_needed()
    axis = page.locator(f"{chart} .axis").evaluate("axis => axis.getBoundingClientRect().toJSON()")
    page.mouse.move(axis["x"] + share * axis["width"], axis["y"] - 30)


def test_the_words_and_their_filters(visit, years_report, discovered):
    page, table = visit(years_report), discovered.table
    assert page.inner_text("#facts .listed_words") == f"{len(discovered):,}"
    assert page.inner_text("#facts .candidates") == f"{contents_of(discovered).main.origin.candidates:,}"
    page.click("#to-words")
    assert_same_rows(filtered_rows(page), table, ["count", "uses", "cohesion", "freedom", "confidence", "score"])
    assert shown(page) == discovered.words[:50]
    best = table.row(0, named=True)
    assert texts(page, ".chosen :is(.count, .cohesion)") == [f"{best['count']:,}", f"{best['cohesion']:.2f}"]
    page.click(".next")
    assert shown(page) == discovered.words[50:100]

    for name, value in {"min_count": "20", "max_count": "３００", "min_length": "2", "max_length": "2"}.items():
        field(page, name).fill(value)
    field(page, "min_freedom").fill("1.25")
    tighter = discovered.filter(min_count=20, min_freedom=1.25).table
    expected = tighter.filter(pl.col("count") <= 300, pl.col("word").str.len_chars() == 2)["word"].to_list()
    assert words_of(page) == expected != []
    page.click("#words .clear")
    field(page, "new").check()
    assert set(words_of(page)) == set(discovered.filter(new=True)) != set()


def test_names_and_terms_by_type(visit, story_report):
    terms = chengci.terms(STORY)
    page = visit(story_report)
    people = terms.filter(type="person").words
    assert dict(slices(page, "#leading"))["Person"] == people[:10] != []
    page.click("#leading .heading:has-text('Person')")
    assert shown(page) == people
    field(page, "type").select_option("")
    rows = filtered_rows(page)
    assert_same_rows(rows, terms.table, ["count", "confidence", "score"])
    assert [row["type"] for row in rows] == terms.table["type"].to_list()
    page.click("#terms [aria-label='Reject 裴望舒']")
    field(page, "show").select_option("missed")
    missed = {row["word"] for row in filtered_rows(page)}
    page.click("#to-words")
    field(page, "show").select_option("")
    assert texts(page, "#words tr.rejected .text") == []  # A term's rejection leaves the word.
    only_a_word = next(word for word in terms.plain if word in missed)
    page.evaluate("word => { location.hash = `word=${word}` }", only_a_word)
    assert texts(page, "#panel h2 .text") == [only_a_word]
    assert "not listed" not in page.inner_text("#panel h2")


def test_blank_lines_and_indents_change_no_figure(visit, years, tmp_path):
    prose = tmp_path / "prose.txt"
    prose.write_text("".join(f"\u3000\u3000{line} \n\n" for line in pl.read_csv(years)["正文"][:600]), "utf-8")
    page = visit(chengci.report(prose, output=tmp_path / "report.html"), view="terms")
    assert_same_rows(filtered_rows(page), chengci.terms(prose).table, ["count", "confidence"])


def test_a_large_corpus_gets_the_least_count_of_discover(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_MOST_MIN_COUNT_TO_COMPARE", 1)
    page = chengci.report(POSTS, output=tmp_path / "report.html").read_text("utf-8")
    assert f"--min-count {chengci.discover(POSTS).options['min_count']}" in page


def test_neighbours_are_counted_a_bucket_at_a_time(visit, tmp_path, story, monkeypatch):
    monkeypatch.setattr(occurrences, "_BUCKET_SYMBOLS", 500)
    page = visit(chengci.report(STORY, lang="en", output=tmp_path / "report.html"))
    for word in NAMES[:5]:
        page.evaluate("word => { location.hash = `word=${word}` }", word)
        counts = Counter(re.findall(f"{word}(.)", story))
        after = ".pair > div:last-child .neighbour"
        found = dict(zip(texts(page, f"{after} span"), map(int, texts(page, f"{after} small")), strict=True))
        assert list(found.values()) == [count for _, count in counts.most_common(6)]
        assert found.items() <= counts.items()


def test_under_tight_thresholds_only_listed_words_show(visit, tmp_path, lexicon):
    known = next(word for word in lexicon.words if in_general_dictionary(pl.Series([word])).item())
    options = {"min_count": 10, "include": [known, "鲸骨岛"]}
    page = visit(chengci.report(STORY, output=tmp_path / "report.html", **options), view="words")
    listed = chengci.discover(STORY, **options)
    rows = {row["word"]: row for row in filtered_rows(page)}
    assert list(rows) == listed.words
    assert (rows[known]["new"], rows["鲸骨岛"]["new"]) == ("false", "true")
    field(page, "show").select_option("missed")
    assert shown(page)
    assert not set(shown(page)) & set(listed)


def test_a_curve_has_every_day_and_a_gap(visit, years_report, years):
    series = chengci.trends(years, word="冰墩墩")
    page = visit(years_report, view="trends", curves="冰墩墩", word="冰墩墩")
    assert "A period is 1 day" in page.inner_text("#trends")
    assert page.inner_text("#panel .peak") == "Peak: 2022-02-11, with 30"
    for chart in ("#curves", "#panel"):
        point_at(page, chart, series["period"].index_of("2022-02-11") / series.height)
        assert texts(page, "#tip div")[:2] == ["2022-02-11", "冰墩墩 30"]

    read_every_day = """(chart, days) => {
        const press = (key) => chart.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const tip = () => [...document.querySelectorAll("#tip div")].map((line) => line.textContent);
        for (let day = 0; day < days; day++) press("ArrowLeft");
        return Array.from({ length: days }, () => [tip(), press("ArrowRight")][0]);
    }"""
    assert page.locator("#curves svg").evaluate(read_every_day, series.height) == [
        [period, f"冰墩墩 {count}", f"of {posts} posts"] if posts else [period, "No posts"]
        for period, count, posts in series.select("period", "count", "posts").iter_rows()
    ]
    line = page.get_attribute("#curves .curve", "d")
    assert (line.count("M"), line.count("L") + 2) == (2, series.height - len(SILENT_DAYS))


def test_curves_are_added_zoomed_and_clicked(visit, years_report, years):
    page = visit(years_report, view="trends", curves="冰墩墩")
    page.fill("#add-curve", "琉璃")
    page.keyboard.press("Enter")
    point_at(page, "#curves", 0.4)
    page.mouse.down()
    point_at(page, "#curves", 0.5)
    page.mouse.up()
    first, last = (field(page, name).input_value() for name in ("from", "to"))
    assert (first[:6], last[:7]) in {("2021-1", "2022-04"), ("2021-1", "2022-03"), ("2022-0", "2022-04")}
    assert all(first <= period <= last for period, _ in slices(page, "#periods"))

    field(page, "from").fill("2023年3月2日")
    field(page, "to").fill("2023/3/4")
    point_at(page, "#curves", 0.5)
    count = chengci.trends(years, word="琉璃").filter(period="2023-03-03")["count"].item()
    assert texts(page, "#tip div")[:3] == ["2023-03-03", "冰墩墩 0", f"琉璃 {count}"]
    page.mouse.down()
    page.mouse.up()
    assert page.inner_text(".about-mark h3").startswith("2023-03-03")
    assert set(texts(page, ".about-word mark")) == {"琉璃"}


def test_hot_words_and_first_appearances(visit, years_report, years, hot):
    page = visit(years_report, view="trends", order="earliest", more=2000)
    listed = [[period, words] for period, words in slices(page, "#periods") if words]
    assert listed == list(map(list, hot.group_by("period", maintain_order=True).agg("word").iter_rows()))

    firsts = texts(page, "#periods .chip:has(.first)")
    assert firsts == hot.filter("first")["word"].to_list()
    posts = pl.read_csv(years)
    for period, word in hot.filter("first").select("period", "word").iter_rows():
        assert posts.filter(pl.col("正文").str.contains(word, literal=True))["发布时间"].min() == period
    assert "冰墩墩" in firsts
    assert "琉璃" in set(hot["word"]) - set(firsts)

    row = hot.filter(word="冰墩墩").row(0, named=True)
    page.click("#periods [data-word=冰墩墩] >> nth=0")
    figures = f"{row['count']} posts, against {row['expected']:.2f} expected; strength {row['score']:.1f}."
    assert figures in page.inner_text(".about-mark")
    assert "冰墩墩" in page.text_content(".about-word .context")
    assert row["period"] in page.text_content(".about-word .context")


def test_events(visit, years_report, years):
    events = chengci.trends(years, events=True, top=10).sort("score", descending=True, maintain_order=True)
    page = visit(years_report, view="events")
    assert slices(page, "#event-list") == [
        [start if start == end else f"{start} – {end}", words.split("、")[:8]]
        for start, end, words in events.select("start", "end", "words").iter_rows()
    ]
    event = events.filter(pl.col("words").str.contains("冰墩墩")).row(0, named=True)
    words = event["words"].split("、")
    field(page, "find").fill("2022/2/10")
    assert texts(page, "#event-chart .label") == words[:1]
    page.click("#event-chart circle")
    figures = f"{event['count']} posts; peak on 2022-02-11; strength {event['score']:.1f}."
    assert texts(page, ".about-mark :is(.note, .chip)") == [figures, *words]
    assert texts(page, ".about-mark .context")[0].startswith(event["example"])
    page.click(".about-mark [data-word=雪容融]")
    assert set(texts(page, ".about-word mark")) == {"雪容融"}


def test_a_books_chapters_with_aliases(visit, tmp_path, story):
    lines = [line for line in story.split("\n") if len(line) > 30]
    chapters = [f"第{number + 1}章 风起之{'一二三四'[number]}\n" + "\n".join(lines[number::4]) for number in range(4)]
    (book := tmp_path / "book.txt").write_text("\n".join(chapters), "utf-8")
    aliases = {"裴望舒": ["贺兰铮"]}
    series = chengci.trends(book, every="chapter", word="裴望舒", aliases=aliases)
    report = chengci.report(book, aliases=aliases, lang="en", output=tmp_path / "report.html")
    page = visit(report, view="chapters", curves="裴望舒", word="贺兰铮")
    assert "those of 裴望舒, under all its aliases" in page.inner_text("#panel")
    for at, (number, title, count) in enumerate(series.select("period", "title", "count").iter_rows()):
        point_at(page, "#curves", (at + 0.5) / 4)
        assert texts(page, "#tip div")[:2] == [f"{number}. {title}", f"裴望舒 {count}"]
    for typed in ("第3章", "第三回", "之三"):
        field(page, "find").fill(typed)
        assert [name for name, _ in slices(page, "#periods")] == ["3. 风起之三"]


def test_an_anthology_is_not_drawn_as_one_book(tmp_path, story):
    opening = "".join(f"第{number}章 起头\n天亮了，船还没有回来，{number}个人在港口等着。\n" for number in range(1, 6))
    (books := tmp_path / "books.txt").write_text(
        opening + "\n".join(line for line in story.split("\n") * 3 if len(line) > 9), "utf-8"
    )
    assert chengci.trends(books, every="chapter", word="阿芷").height == 5
    assert '"timeline":' not in chengci.report(books, output=tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("chapters", "is_book"), [(3, False), (900, True)])
def test_of_two_large_inputs_only_the_book_has_a_timeline(tmp_path, monkeypatch, chapters, is_book):
    monkeypatch.setattr("chengci.text.blocks.BLOCK", 2000)
    monkeypatch.setattr("chengci.read.parallel.BLOCK", 2000)
    body = "天亮了，船还没有回来。\n阿芷在港口等着。\n风停了，雾也散了。\n" * 2
    text = "".join(f"第{number % chapters + 1}章 起头\n{body}" for number in range(900))
    page = chengci.report(text, output=tmp_path / "report.html").read_text("utf-8")
    assert ('"timeline":' in page, '"900"' in page) == (is_book, is_book)


def test_weeks_of_authors(visit, tmp_path):
    posts = pl.read_csv(POSTS).with_columns(作者=pl.format("用户{}", pl.int_range(pl.len()) % 12))
    options = {"every": "week", "author_column": "作者"}
    series = chengci.trends(posts, word="星砂奶茶", **options)
    page = visit(chengci.report(posts, lang="en", output=tmp_path / "report.html", **options), word="星砂奶茶")
    assert "authors in each period of 1 week" in page.text_content("#panel svg")
    assert page.inner_text("#panel .peak") == f"Peak: 2024-05-06, with {series['count'].max()}"
    page.click("#to-trends")
    field(page, "find").fill("2024/5/9")
    assert [period for period, _ in slices(page, "#periods")] == ["2024-05-06"]


def test_dates_are_found_as_people_type_them(visit, years_report):
    page = visit(years_report, view="trends")
    for typed in ("2022-02-11", "2022/2/11", "2022年2月11日", "20220211", "2022.2.11", " ２０２２－２－１１ "):
        field(page, "find").fill(typed)
        assert [period for period, _ in slices(page, "#periods")] == ["2022-02-11"]
    for typed, count in {"2022年2月": 28, "2022/1": 30, "2月11日": 3, "2019/2/11": 0}.items():
        field(page, "find").fill(typed)
        assert len(slices(page, "#periods")) == count
    assert "Nothing matches" in page.inner_text("#periods")


def test_every_group_is_shown_with_its_words(visit, years_report, years):
    marked = chengci.groups(years, by="城市", top=10)
    page = visit(years_report, view="groups")
    expected = dict(marked.group_by("group").agg("word").iter_rows())
    assert dict(slices(page, "#group-list")) == {"孤岛": [], "平川县": [], **expected}
    assert "Not ranked" in page.inner_text("#group-list .slice:has-text('孤岛')")

    row = marked.filter(group="青崖镇").row(0, named=True)
    posts = chengci.trends(years, by="城市", every="100y", word="梯田").filter(group="青崖镇")["posts"].item()
    column = texts(page, ".heat thead button").index("青崖镇")
    cell = page.locator(f".heat tr:has(th :text-is('{row['word']}')) td").nth(column)
    assert cell.inner_text() == f"{row['count'] / posts:.1%}"
    cell.click()
    assert page.inner_text(".about-mark h3") == f"青崖镇 · {posts} posts"
    assert f"{row['word']} is used in {row['count']} posts" in page.inner_text(".about-mark")


def test_a_group_with_no_marked_word_says_so(visit, tmp_path):
    posts = pl.DataFrame({"text": [f"今天第{number}次去看电影" for number in range(60)], "side": ["甲", "乙"] * 30})
    page = visit(chengci.report(posts, by="side", lang="en", output=tmp_path / "report.html"), view="groups")
    advice = "No word stands out more than chance allows. With --fdr 1 the report ranks them all the same."
    assert texts(page, "#group-list .note") == [advice] * 2


def test_a_large_group_against_a_small_one(visit, years_report, years):
    pair = ("落霞城", "青崖镇")
    compared = chengci.groups(years, by="城市", compare=pair)
    page = visit(years_report, view="groups")
    for name, group in zip(("across", "up"), pair, strict=True):
        field(page, name).select_option(group)
    for side, group in enumerate(pair):
        strongest = compared.filter(group=group)["word"].head(5).to_list()
        # The pair alone has a lexicon of its own, so the counts, and the order, may differ.
        assert sorted(texts(page, f"#versus .series-{side} .label")[: len(strongest)]) == sorted(strongest) != []

    # Each dot tells its counts when pointed at. One that a group never uses must lie on the other's side.
    read_dots = """dots => dots.map(dot => {
        dot.dispatchEvent(new PointerEvent("pointermove"));
        return [dot.cx.baseVal.value, dot.cy.baseVal.value, document.querySelector("#tip").innerText];
    })"""
    x0, y0, x1, y1 = map(float, re.findall(r"[\d.]+", page.get_attribute("#versus .diagonal", "d")))
    one_sided = 0
    for x, y, tip in page.eval_on_selector_all("#versus circle", read_dots):
        if unused := re.search(r"(\w+): 0\.0 uses in 10,000 words, in 0 ", tip):
            one_sided += 1
            assert ((x - x0) / (x1 - x0) > (y - y0) / (y1 - y0)) == (unused[1] == pair[1]), tip
    assert one_sided >= 5
    word = page.text_content("#versus .series-1 .label")
    page.click("#versus .series-1 .label")
    assert set(texts(page, ".about-word mark")) == {word}


def test_the_histograms_bars_are_in_proportion(visit, years_report, discovered):
    page = visit(years_report, view="distribution")
    read_bars = """bins => bins.map(bin => {
        bin.dispatchEvent(new PointerEvent("pointermove"));
        const counts = document.querySelector("#tip").lastChild.textContent.replaceAll(",", "").match(/\\d+/g);
        return [...counts.map(Number), ...[...bin.children].slice(1).map(bar => bar.height.baseVal.value)];
    })"""
    bins = page.locator(".histogram").nth(1).locator(".mark")
    bars = pl.DataFrame(bins.evaluate_all(read_bars), ["all", "listed", "grey", "red"], orient="row").cast(pl.Float64)
    assert (bars["all"].sum(), bars["listed"].sum()) == (
        contents_of(discovered).main.origin.candidates,
        len(discovered),
    )
    for count, height in (("all", "grey"), ("listed", "red")):
        whole_height = bars["grey"].sum()
        assert (bars[height] / whole_height).to_list() == pytest.approx(bars[count] / bars[count].sum(), abs=1e-4)
    bins.nth(bars["listed"].arg_max()).click()
    assert len(texts(page, ".about-mark .chip:not([hidden])")) >= min(60, bars["listed"].max())
    assert texts(page, ".about-word mark")

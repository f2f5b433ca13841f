"""The page, in real Chromium."""

import shutil

import polars as pl
import pytest
from conftest import POSTS, STORY

import chengci

ATTACK = "</script><img src=x onerror=window.hacked=1>$x$"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards checks that it made no request and logged no error."""
    context, faults = browser.new_context(), []

    def visit(source, width=1280, **options):
        address = chengci.report(source, output=tmp_path / "report.html", **options).as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request.url)
        )
        page.goto(address)
        return page

    yield visit
    context.close()
    assert faults == []


def shown(page):
    return page.locator("#table .text").all_inner_texts()


def test_search_sort_sliders_and_context(visit, lexicon):
    page = visit(STORY, lang="en")
    assert shown(page) == lexicon.words[:80]
    assert page.locator("#trends").is_hidden()
    page.click("th >> text=cohesion")
    assert shown(page)[0] in lexicon.table.filter(pl.col("cohesion") == pl.col("cohesion").max())["word"]
    page.check("#new-only")
    assert set(shown(page)) == set(lexicon.filter(new=True)) & set(lexicon)
    page.uncheck("#new-only")
    page.fill("#least-count", "100")
    assert shown(page) == ["阿芷"]
    page.fill("#least-count", "0")
    page.fill("#search", "鲸")
    assert shown(page) == ["鲸骨岛"]
    page.click("#table .text")
    assert page.locator("#detail .context mark").all_inner_texts() == ["鲸骨岛"] * 3
    assert "去" in page.locator("#detail .neighbour span").all_inner_texts()
    assert page.locator("#matrix svg").count() == 9


def test_review_survives_a_reload_and_feeds_the_next_run(visit, tmp_path, lexicon):
    page = visit(STORY)
    page.click("#table .text >> nth=0")
    for key in "arau":
        page.keyboard.press(key)
    page.click("#table tr:nth-child(6) button.rejected")
    page.fill("#least-confidence", "0")
    page.click("th >> nth=5")
    page.click("th >> nth=5")
    doubtful = page.locator("#table .unlisted .text").first.inner_text()
    page.click("#table .unlisted button.accepted >> nth=0")
    page.reload()
    for decision in ("accepted", "rejected"):
        with page.expect_download() as download:
            page.click(f"#download-{decision}")
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert (tmp_path / "accepted.txt").read_text("utf-8").split() == [lexicon.words[0], lexicon.words[2], doubtful]
    again = chengci.discover(STORY, include=tmp_path / "accepted.txt", exclude=tmp_path / "rejected.txt")
    assert set(again) ^ set(lexicon) == {lexicon.words[1], lexicon.words[5], doubtful}


def test_a_trend_and_a_group(visit):
    page = visit(POSTS, by="城市")
    page.click("#periods >> text=星砂奶茶")
    assert page.locator("#curve rect title").all_text_contents() == ["2024-05-06: 25"]
    assert "星砂奶茶" in page.inner_text("#curve-example")
    page.click("#group-list >> text=地铁")
    assert page.inner_text("#group-example").startswith("落霞城")
    page.select_option("#group-x", "青崖镇")
    page.select_option("#group-y", "落霞城")
    assert {"竹笋", "缆车", "茶园"} & set(page.locator("#versus text.across").all_text_contents())
    assert {"地铁", "夜市", "博物馆"} & set(page.locator("#versus text.up").all_text_contents())


def test_users_text_stays_text(visit, tmp_path):
    posts = pl.read_csv(POSTS).with_columns(
        pl.col("正文").str.replace("地铁", "地铁" + ATTACK, literal=True),
        pl.col("城市").replace({"落霞城": ATTACK, "青崖镇": "__proto__"}),
    )
    path = tmp_path / "<img src=x onerror=window.hacked=1>.csv"
    posts.write_csv(path)
    page = visit(path, by="城市", clean=False)
    page.fill("#search", "地铁")
    page.click("#table .text")
    assert "</script><img" in page.inner_text("#detail")
    assert ATTACK in page.inner_text("#group-list")
    assert page.inner_text("h1") == path.name
    assert (page.locator("img").count(), page.evaluate("window.hacked")) == (0, None)
    assert str(tmp_path) not in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("options", [{"by": "城市"}, {"method": "classic", "lang": "en"}, {"min_count": 9999}])
def test_a_phone_needs_no_sideways_scrolling(visit, options):
    assert visit(POSTS, width=375, **options).evaluate("document.documentElement.scrollWidth") == 375


def test_a_partial_page_says_so(visit, data, tmp_path):
    page = visit(data / "groups/shop_reviews.csv.xz", by="cat", lang="en")
    assert "This page holds" in page.inner_text("#words-part")
    assert (tmp_path / "report.html").stat().st_size < 10e6


def test_a_pdf_is_read_and_unwrapped(browser, tmp_path, story):
    page = browser.new_page()
    page.set_content("".join(f"<p>{line}</p>" for line in story.split("\n")))
    page.pdf(path=tmp_path / "story.pdf")
    assert chengci.discover(tmp_path / "story.pdf")["裴望舒"]["count"] == story.count("裴望舒")

"""Fixtures for the report's tests: a real Chromium, and years of posts from groups of very unequal size.

The tests import it before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import csv
import io
import random
import shutil
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urlencode

import polars as pl
import pytest
from conftest import POSTS, STORY

import chengci

FIRST_DAY, LAST_DAY = date(2021, 1, 1), date(2023, 6, 30)
SILENT_DAYS = [date(2021, 9, 1) + timedelta(day) for day in range(20)]
BURST = {date(2022, 2, 10): 14, date(2022, 2, 11): 30, date(2022, 2, 12): 12}
#: Each town's share of the posts, and the words that only it uses.
TOWNS = {
    "落霞城": (85, ["码头", "轮渡", "写字楼"]),
    "青崖镇": (4, ["梯田", "采药"]),
    "平川县": (11, []),
    "孤岛": (0, []),
}
_OPENINGS = "今天 昨天 终于 居然 又 刚刚 总算 果然 一起 顺路".split()
_VERBS = "看到 买了 遇见 喜欢 想要 找到 拍了 聊起 路过 等到".split()
_ENDINGS = "了 啦 呢 真好 好开心 很意外 太难了 挺有趣 吗 呀".split()


def write_posts(path):
    chance = random.Random(0)
    clauses = sorted({clause for text in pl.read_csv(POSTS)["正文"] for clause in text.split("，")})

    def about(word):
        return f"{chance.choice(_OPENINGS)}{chance.choice(_VERBS)}{word}{chance.choice(_ENDINGS)}"

    def post(day, *topics, town=None):
        town = town or chance.choices(list(TOWNS), [share for share, _ in TOWNS.values()])[0]
        own = [chance.choice(TOWNS[town][1])] if TOWNS[town][1] and chance.random() < 0.6 else []
        return day, town, "，".join([chance.choice(clauses), *map(about, [*topics, *own])])

    days = [FIRST_DAY + timedelta(day) for day in range((LAST_DAY - FIRST_DAY).days + 1)]
    rows = [post(day) for day in days if day not in SILENT_DAYS for _ in range(4)]
    rows += [post(day, "冰墩墩", "雪容融") for day, count in BURST.items() for _ in range(count)]
    # 琉璃 bursts late, but was there before inside a longer word.
    rows += [post(day, "琉璃瓦") for day in days[40:200:4]] + [post(date(2023, 3, 3), "琉璃") for _ in range(25)]
    rows += [post(day, town="孤岛") for day in days[:3]]
    pl.DataFrame(sorted(rows), schema=["发布时间", "城市", "正文"], orient="row").write_csv(path)
    return path


@pytest.fixture(scope="session")
def years(tmp_path_factory):
    return write_posts(tmp_path_factory.mktemp("years") / "posts.csv")


@pytest.fixture(scope="session")
def years_report(years):
    return chengci.report(years, by="城市", lang="en", output=years.with_name("report.html"))


@pytest.fixture(scope="session")
def story_report(tmp_path_factory):
    return chengci.report(STORY, lang="en", output=tmp_path_factory.mktemp("story") / "report.html")


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a report in a new tab, and afterwards checks that it made no request and logged no error."""
    context, faults = browser.new_context(), []

    def visit(report, width=1280, **state):
        page, address = context.new_page(), report.as_uri()
        page.set_viewport_size({"width": width, "height": 900})
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda each: each.url.startswith((address, "blob:", "data:")) or faults.append(each.url))
        page.goto(f"{address}#{urlencode(state)}" if state else address)
        return page

    visit.context = context
    yield visit
    context.close()
    assert not faults, faults


def texts(page, selector):
    return page.locator(f"{selector} >> visible=true").all_text_contents()


def shown(page):
    """The words in the table."""
    return texts(page, ".list .text")


def field(page, name):
    return page.locator(f"[name={name}]:visible")


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(f"{selector} >> visible=true")
    return Path(download.value.path()).read_text("utf-8-sig")


def filtered_rows(page):
    """Every row that passes the filters, from the CSV."""
    return list(csv.DictReader(io.StringIO(downloaded(page, ".csv"))))


def slices(page, selector):
    """Each heading of a list of periods, events or groups, with its words."""
    read = """rows => rows.map(row =>
        [row.querySelector("b").textContent, [...row.querySelectorAll(".chip")].map(chip => chip.textContent)])"""
    return page.eval_on_selector_all(f"{selector} .slice", read)

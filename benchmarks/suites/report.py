"""What a report costs beside `terms`, how large its page is, and how soon a browser shows it."""

import shutil
import time
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.timing import cli, heading, row, share

LONG = True


def run(corpora: Corpora) -> None:
    heading("Reports", "Input", "`terms`", "`report`", "Time over `terms`", "Page", "Opens in", "A search takes")
    page = corpora.folder / "report.html"
    inputs: list[tuple[str, Path, list[str], list[str]]] = [
        ("西游记, by chapter", corpora.xiyouji, [], []),
        ("Weibo, 1,100 days", corpora.unpacked("time/weibo_trending.jsonl.xz"), [], []),
        ("Shop reviews, by product", corpora.unpacked("groups/shop_reviews.csv.xz"), [], ["--by", "cat"]),
        ("100 MB, `--memory 600M`", corpora.novels, ["--memory", "600M"], []),
    ]
    for name, path, shared, own in inputs:
        terms, report = (
            cli("terms", path, *shared, repeats=2),
            cli("report", path, *shared, *own, "-o", page, repeats=2),
        )
        row(name, terms, report, share(report, terms), f"{page.stat().st_size / 1e6:.1f} MB", *_in_a_browser(page))


def _in_a_browser(report: Path) -> tuple[str, str]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(report.resolve().as_uri())
        opening = time.perf_counter() - start
        page.click("#to-words")
        start = time.perf_counter()
        page.fill("#words [name=search]", "大")
        return f"{opening:.2f} s", f"{time.perf_counter() - start:.2f} s"

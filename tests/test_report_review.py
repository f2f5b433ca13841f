"""No decision is lost or lands on the wrong word."""

import shlex
import shutil

from browsing import downloaded, field, filtered_rows, shown, texts
from conftest import STORY, run

import chengci

pytest_plugins = ["browsing"]


def decided(page):
    """The accepted and the rejected words, as their files have them."""
    page.click("#to-review")
    return [downloaded(page, f"#download-{decision}").splitlines() for decision in ("accepted", "rejected")]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def test_keys_decide_the_highlighted_row_and_undo_the_last_decision(visit, story_report):
    page = visit(story_report, view="words")
    for _ in range(2):
        page.click("#words th.cohesion button")
    words = shown(page)
    assert texts(page, ".chosen .text") == texts(page, "#panel h2 .text") == words[:1]
    press(page, "arr")
    assert texts(page, ".chosen .text") == [words[3]]
    press(page, "u")
    assert (texts(page, ".chosen .text"), texts(page, "tr.rejected .text")) == ([words[2]], [words[1]])

    field(page, "review").select_option("open")
    field(page, "review").focus()
    press(page, "ja")
    assert shown(page)[:2] == [words[2], words[4]]
    page.evaluate("scrollTo(0, 1500)")
    press(page, "a")
    assert page.locator(".chosen").bounding_box()["y"] > 0
    page.reload()
    assert decided(page) == [[words[0], words[3]], [words[1]]]


def test_two_tabs_and_other_options_keep_every_decision(visit, story_report, tmp_path):
    moved = shutil.copy(STORY, tmp_path / "another name.txt")
    other = chengci.report(moved, method="classic", clean=True, min_count=3, output=tmp_path / "report.html")
    one, two = visit(story_report, view="words"), visit(other, view="words", search="岛")
    words, other_word = shown(one), shown(two)[0]
    press(one, "a")
    press(two, "r")
    press(one, "a")
    one.wait_for_selector("#to-review :text-is('3')")
    two.wait_for_selector("#to-review :text-is('3')")
    assert decided(one) == decided(two) == [words[:2], [other_word]]


def test_a_whole_review(visit, tmp_path, lexicon):
    corpus = shutil.copy(STORY, tmp_path / "my story.txt")
    report = chengci.report(corpus, lang="en", output=tmp_path / "report.html")

    def download_and_run(page):
        page.click("#to-review")
        command = shlex.split(page.inner_text("#command"))
        for name in {"accepted", "rejected"} & {word.removesuffix(".txt") for word in command}:
            (tmp_path / f"{name}.txt").write_text(downloaded(page, f"#download-{name}"), "utf-8")
        assert run(*command[1:], cwd=tmp_path).returncode == 0
        return visit(report, view="words")

    page = visit(report, view="words", show="missed")
    doubtful = shown(page)[0]
    press(page, "a")
    page.click("#to-review")
    assert (
        page.inner_text("#command")
        == "chengci report 'my story.txt' --output report.html --lang en --include accepted.txt"
    )
    page.go_back()
    field(page, "show").select_option("")
    for word in ("裴望舒", "雾隐港"):
        page.click(f"#words [aria-label='Reject {word}']")
    page = download_and_run(page)
    words = {row["word"] for row in filtered_rows(page)}
    assert doubtful in words - set(lexicon)
    assert not {"裴望舒", "雾隐港"} & words

    # In another browser the page knows what it included, and asks for what it left out.
    page.evaluate("localStorage.clear()")
    page.reload()
    assert decided(page) == [[doubtful], []]
    assert "Load that file" in page.inner_text("#warnings")
    page.set_input_files("#load-rejected", tmp_path / "rejected.txt")
    page.click("[aria-label='Take back 裴望舒']")
    assert decided(page) == [[doubtful], ["雾隐港"]]
    words = {row["word"] for row in filtered_rows(download_and_run(page))}
    assert words & {"裴望舒", "雾隐港", doubtful} == {"裴望舒", doubtful}


def test_files_load_as_people_save_them(visit, story_report, tmp_path):
    page = visit(story_report, view="review")
    (tmp_path / "notepad.txt").write_bytes("\ufeff阿芷\r\n\r\n Spring Boot \r\n阿芷".encode())
    (tmp_path / "gbk.txt").write_bytes("裴望舒".encode("gbk"))
    page.set_input_files("#load-accepted", tmp_path / "notepad.txt")
    page.wait_for_selector("#accepted .text")
    page.set_input_files("#load-rejected", tmp_path / "gbk.txt")
    page.wait_for_selector("#toast:has-text('not UTF-8')")
    assert decided(page) == [["阿芷", "Spring Boot"], []]
    press(page, "u")
    assert decided(page) == [[], []]


def test_another_corpus_has_its_own_review_but_can_take_this_one(visit, story_report, years_report):
    page = visit(story_report, view="words")
    word = shown(page)[0]
    press(page, "r")
    page = visit(years_report)
    assert decided(page) == [[], []]
    page.click("#other-reviews button")
    assert decided(page) == [[], [word]]


def test_without_storage_the_review_goes_on_and_says_so(visit, story_report):
    visit.context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    page = visit(story_report, view="words")
    words = shown(page)
    press(page, "ar")
    assert "not saved" in page.inner_text("#to-review")
    assert decided(page) == [words[:1], words[1:2]]


def test_typing_through_an_input_method(visit, story_report):
    page = visit(story_report, view="words")
    before, method = shown(page), visit.context.new_cdp_session(page)
    field(page, "search").click()
    for pinyin in ("j", "jing", "jing'gu", "jing'gu'dao"):
        method.send("Input.imeSetComposition", {"text": pinyin, "selectionStart": 0, "selectionEnd": 0})
        assert (field(page, "search").input_value(), shown(page)) == (pinyin, before)
    method.send("Input.insertText", {"text": "鲸骨岛"})
    assert (field(page, "search").input_value(), shown(page)) == ("鲸骨岛", ["鲸骨岛"])
    field(page, "search").blur()
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "code": "KeyR"})
    assert decided(page) == [[], ["鲸骨岛"]]

"""A broken or hostile file gives its text or a message that names it, and never a traceback."""

import json
import random

import pytest
from inputs import LEARNED, POSTS, learned, saved, tarred, zipped
from test_formats import LOGS, TEXTS

from chengci import ChengciError
from chengci.read.sources.containers import zstd

BOMB = '<!DOCTYPE i [<!ENTITY a0 "哈">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12)) + "]>"
BROKEN = {
    "bomb.xml": (f'{BOMB}<i><d p="1">&a12;</d></i>', "entities"),
    "outside.xml": ('<!DOCTYPE a [<!ENTITY b SYSTEM "other.txt">]><a>正文&b;</a>', "entities"),
    "bomb.docx": (zipped({"mimetype": "", "word/document.xml": f"{BOMB}<i><p><t>&a12;</t></p></i>"}), "not XML"),
    "deep.xml": ("<a>" * 100_000 + "正文", "depth"),
    "deep.html": ("<div>" * 100_000 + "正文", "levels deep"),
    "deep.json": ('{"messages": [{"from_id": 1, "text": ' + "[" * 100_000, "levels deep"),
    "deep-cell.jsonl": ('{"text": ' + "[" * 1200 + '"正文"' + "]" * 1200 + "}", "levels deep"),
    "cut.xml": (LOGS["danmaku.xml"][:-4], "cut short"),
    "cut-tag.xml": (LOGS["feed.xml"][:900], "not XML"),
    "cut.json": (LOGS["telegram.json"][:900], "not JSON"),
    "cut-array.json": (json.dumps([{"text": post} for post in POSTS])[:-1], "cut short"),
    "cut.tar": (tarred({"a.txt": LEARNED * 9})[:5000], "cannot read"),
    "cut.zst": (zstd.compress(LEARNED.encode())[:-9], "cannot read"),
    "cut.pdf": (b"%PDF-1.4\n1 0 obj", "cannot read"),
    "prose.srt": (LEARNED, "no subtitles"),
    "a.rar": (b"Rar!\x1a\x07\0", "unpack it"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_files_are_refused_by_name(tmp_path, name):
    content, cause = BROKEN[name]
    with pytest.raises(ChengciError, match=cause) as refusal:
        learned(saved(tmp_path, name, content))
    assert name in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize("name", LOGS | TEXTS)
def test_damage_gives_text_or_a_message_and_never_a_traceback(tmp_path, name):
    chance, text = random.Random(name), (LOGS | TEXTS)[name]
    for _ in range(4):
        start, stop = sorted(chance.randrange(len(text)) for _ in range(2))
        damaged = text[:start] + chance.choice(["", "<", '"', "\n", "]", "&", ","]) + text[stop:] * chance.randrange(2)
        try:
            assert isinstance(learned(saved(tmp_path, name, damaged), time="if evident"), str)
        except ChengciError as error:
            assert name in str(error)

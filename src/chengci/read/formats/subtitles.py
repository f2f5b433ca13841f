"""Subtitles and lyrics: a post for each cue, without its timing and styles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from chengci.read.formats.content import Record, Records, batched
from chengci.read.notes import Malformed
from chengci.read.sources.streams import Stream

_START = re.compile(
    r"\s*(?:(?P<vtt>WEBVTT)|(?P<ass>\[Script Info\])|(?P<srt>(?:\d+\s+)?\d\d?:\d\d:\d\d[,.]\d+ *-->)"
    r"|(?P<lrc>(?:\[\w+:[^\]\n]*\]\s*){0,20}\[\d\d:\d\d\.\d+\]))"
)
_ASS_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_LYRIC = re.compile(r"(?m)^\s*\[(\d+):(\d\d(?:\.\d+)?)[^\]\n]*\](?:\[[\d:.]+\])*(.*)")
#: What pysubs2 leaves in a WebVTT file: comments, and the name of the next cue.
_NOT_SAID = re.compile(r"(?m)^(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?<=\n\n).+\n(?=.*-->)")
#: Pinyin, and the time of each word.
_ABOVE_WORDS = re.compile(r"<r([tp])>[^<]*</r\1>|<[\d:.]+>")
_VOICE = re.compile(r"(?m)^<v[.\w]* ([^<>]+)>")


def recognises(stream: Stream) -> bool:
    return _START.match(stream.start) is not None


def read(stream: Stream) -> Records:
    found = _START.match(stream.start)
    format = found.lastgroup if found and found.lastgroup else stream.suffix[1:]
    text = "".join(stream.blocks())
    return Records(batched(_lyrics(text) if format == "lrc" else _cues(text, format, stream.name)))


def _cues(text: str, format: str, name: str) -> Iterator[Record]:
    import pysubs2

    if format in ("ass", "ssa"):
        text, format = _standard_events(text), "ass"
    elif format == "vtt":
        text = _VOICE.sub("\\1\x1f", _ABOVE_WORDS.sub("", _NOT_SAID.sub("", text)))
    try:
        cues = pysubs2.SSAFile.from_string(text, format_=format)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise Malformed(f"cannot read {name} as subtitles: {error}") from error
    if not cues:
        raise Malformed(f"{name} has no subtitles in it: if it is plain text, name it .txt")
    if format == "vtt" and "</c>" in text and "align:start position:0%" in text:
        _unroll(cues)
    for cue in cues:
        if not ("\\p" in cue.text and cue.is_drawing):
            voice, _, said = cue.plaintext.partition("\x1f") if "\x1f" in cue.text else (cue.name, "", cue.plaintext)
            yield {"text": unescape(said.replace("\x1f", "\t")), "author": voice, "offset": str(cue.start / 1000)}


def _unroll(cues: Iterable[Any]) -> None:
    """YouTube's own captions roll: each line shows again at the top of the next cues."""
    shown = ""
    for cue in cues:
        lines = list(filter(None, map(str.strip, cue.plaintext.split("\n"))))
        cue.plaintext = "\n".join(lines[1:] if lines[:1] == [shown] else lines)
        shown = lines[-1] if lines else shown


def _standard_events(text: str) -> str:
    """Only the dialogue, and in the usual order of fields: pysubs2 does not read the `Format` line."""
    declared = re.search(r"(?im)^Format:(.*\bText)\s*$", text)
    names = re.findall(r"\w+", (declared[1] if declared else _ASS_FIELDS).lower().replace("actor", "name"))
    lines = (line.split(",", len(names) - 1) for line in re.findall(r"(?m)^\s*Dialogue:(.*)", text))
    events = (defaultdict(str, zip(names, map(str.strip, cells), strict=False)) for cells in lines)
    # With no section heading, at which pysubs2 would log, and so give the root logger a handler.
    return "".join(map("Dialogue: 0,{start},{end},,{name},0,0,0,,{text}\n".format_map, events))


def _lyrics(text: str) -> Iterator[Record]:
    for minutes, seconds, line in _LYRIC.findall(text):
        yield {"text": re.sub(r"[<\[][\d:.]+[>\]]", "", line), "offset": str(60 * int(minutes) + float(seconds))}

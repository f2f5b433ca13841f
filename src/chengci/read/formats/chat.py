"""Chats saved as text, by QQ, WeChat's export tools or WhatsApp: a post for each message."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from chengci.read.formats.content import Record, Records, batched
from chengci.read.sources.streams import Stream

_TIME = r"(?P<time>\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?,?\s+(?:[上下]午 ?)?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?)"
#: The line that opens a message. Only in the first does the text follow on the same line.
_HEADERS = [
    re.compile(rf"\u200e?\[?{_TIME}\]?(?: -)? +(?P<author>[^:：\t，。]{{1,40}})[:：] ?(?P<text>.*)"),
    re.compile(rf"{_TIME}(?:\s+(?P<author>[^\t]{{1,100}}))?"),
    re.compile(rf"(?P<author>[^\t，。]{{1,60}}?)[\s:：]+[(（\[]?{_TIME}[)）\]]?[:：]?"),
]
_CLOCK = re.compile(r":\d\d")
_BANNER = re.compile(r"消息记录（|={16}|消息(?:分组|对象)[:：]")
_ACCOUNT = re.compile(r"(?:【[^】]*】)?(.*?)\s*(\(\d{4,}\)|<[^<>]+@[^<>]+>)")
#: QQ's own accounts, and what a chat says when a message is withdrawn or left out.
_SYSTEM = ("(10000)", "(1000000)")
_NOTICE = re.compile(r".{0,40}撤回了一条(?:成员)?消息[^。]{0,20}。?|\u200e?<[^<>]{2,20}>")
_FIRST_WITHIN, _SAMPLE_LINES, _LONGEST_MESSAGE = 12, 200, 10_000


def recognises(stream: Stream) -> bool:
    return _CLOCK.search(stream.start, 0, 1000) is not None and _header(stream.start) is not None


def read(stream: Stream) -> Records:
    return Records(batched(_named(_messages(stream.lines(), _header(stream.start) or _HEADERS[1]))))


def _header(start: str) -> re.Pattern[str] | None:
    """The layout of a chat. Posts that merely open with their time have no authors who come again."""
    lines = list(filter(None, map(str.strip, start[: 2**16].split("\n"))))[:_SAMPLE_LINES]
    matches = {header: [header.fullmatch(line) for line in lines] for header in _HEADERS}
    for header in sorted(_HEADERS, key=lambda header: matches[header].count(None)):
        found = matches[header]
        authors = [each["author"] or "" for each in found if each]
        with_text = sum(
            bool(each and ("text" in header.groupindex or not after)) for each, after in pairwise([*found, None])
        )
        have_accounts = 2 * sum(bool(_ACCOUNT.fullmatch(author)) for author in authors) > len(authors)
        come_again = len(set(authors)) <= 0.8 * len(authors) and len(authors) > 2
        if any(found[:_FIRST_WITHIN]) and 2 * with_text > len(authors) and (have_accounts or come_again):
            return header
    return None


def _messages(lines: Iterable[str], header: re.Pattern[str]) -> Iterator[Record]:
    opening: Record = {"time": None, "author": None}
    body: list[str] = []
    for line in map(str.strip, lines):
        found = header.fullmatch(line)
        if body and (found or len(body) == _LONGEST_MESSAGE):
            yield opening | {"text": "\n".join(body)}
            body = []
        if found:
            opening = found.groupdict()
            line = opening.get("text", "")
        elif "text" in header.groupindex and re.match(_TIME + " - ", line):  # WhatsApp's notices have no author.
            continue
        if line and not (_BANNER.match(line) or _NOTICE.fullmatch(line)):
            body.append(line)
    if body:
        yield opening | {"text": "\n".join(body)}


def _named(messages: Iterable[Record]) -> Iterator[Record]:
    """People change their nicknames and share them, so each account keeps the first, and no two have the same."""
    names: dict[str, str] = {}
    taken = {""}
    for message in messages:
        if found := _ACCOUNT.fullmatch(message["author"] or ""):
            nickname, account = found.groups()
            if account in _SYSTEM:
                continue
            if account not in names:
                names[account] = nickname + account if nickname in taken else nickname
                taken.add(nickname)
            message["author"] = names[account]
        yield message

"""Chats saved as text, by QQ, WeChat or WhatsApp: a post for each message."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from chengci.read.formats.content import Record, Records, batched
from chengci.read.sources.streams import Stream

_DAY = r"(?:\d{1,4}[-/.年])?\d\d?[-/.月]\d{1,4}日?,?\s+"
_TIME = rf"(?P<time>(?:{_DAY}(?:[上下]午 ?)?\d\d?:\d\d(?::\d\d)?|\d\d?:\d\d:\d\d)(?:\s?[AaPp][Mm])?)"
#: The line that opens a message.
_INLINE = re.compile(rf"\u200e?\[?{_TIME}\]?(?: -)? +(?P<author>[^:：\t，。]{{1,40}})[:：] ?(?P<text>.*)")
_TIME_FIRST = re.compile(rf"{_TIME}(?:\s+'?(?P<author>[^\t]{{1,100}}?)'?)?")
_NAME_FIRST = re.compile(rf"(?P<author>[^\t，。]{{1,60}}?)[\s:：]+[(（\[]?{_TIME}[)）\]]?[:：]?")
_NAME_INLINE = re.compile(rf"(?P<author>[^\t，。]{{1,40}}?) ?[(（\[]{_TIME}[)）\]][:：] ?(?P<text>.+)")
_CLOCK = re.compile(r":\d\d")
_BANNER = re.compile(r"消息记录（|={16}|消息(?:分组|对象)[:：]")
_ACCOUNT = re.compile(r"(?:【[^】]*】)?(.*?)\s*(\(\d{4,}\)|<[^<>]+@[^<>]+>)")
#: QQ's own accounts, and what a chat says when a message is withdrawn or left out.
_SYSTEM = ("(10000)", "(1000000)")
_NOTICE = re.compile(r".{0,40}撤回了一条(?:成员)?消息[^。]{0,20}。?|\u200e?<[^<>]{0,16}(?:omitted|略|附件)[^<>]{0,16}>")
_FIRST_WITHIN, _SAMPLE_LINES, _LONGEST_MESSAGE = 12, 200, 10_000


def recognises(stream: Stream) -> bool:
    return _CLOCK.search(stream.start, 0, 1000) is not None and _header(_first_lines(stream)) is not None


def read(stream: Stream) -> Records:
    first, lines = _first_lines(stream), _filled(stream.lines())
    names_above = [name for name, line in pairwise(first) if re.fullmatch(_TIME, line)]
    if _come_again(names_above) and not any(re.search("[，。！？]", name) for name in names_above):
        first, lines = list(_with_names_from_above(first)), _with_names_from_above(lines)
    return Records(batched(_named(_messages(lines, _header(first) or _TIME_FIRST))))


def _filled(lines: Iterable[str]) -> Iterator[str]:
    return filter(None, map(str.strip, lines))


def _first_lines(stream: Stream) -> list[str]:
    return list(_filled(stream.start[: 2**16].split("\n")))[:_SAMPLE_LINES]


def _come_again(authors: list[str]) -> bool:
    return len(authors) > 2 and len(set(authors)) <= 0.8 * len(authors)


def _header(lines: list[str]) -> re.Pattern[str] | None:
    """The layout that fits best. Posts that merely open with their time have no authors who come again."""
    fits = {}
    for header in (_INLINE, _NAME_INLINE, _TIME_FIRST, _NAME_FIRST):
        found = [header.fullmatch(line) for line in lines]
        authors = [each["author"] or "" for each in found if each]
        with_text = (
            len(authors)
            if "text" in header.groupindex
            else sum(bool(each and not after) for each, after in pairwise(found))
        )
        have_accounts = 2 * sum(bool(_ACCOUNT.fullmatch(author)) for author in authors) > len(authors)
        if any(found[:_FIRST_WITHIN]) and 2 * with_text > len(authors) and (have_accounts or _come_again(authors)):
            fits[header] = (have_accounts, with_text)
    return max(fits, key=fits.__getitem__, default=None)


def _with_names_from_above(lines: Iterable[str]) -> Iterator[str]:
    """WeChat copies a message as three lines: name, time and text."""
    for line, following in pairwise(chain(lines, [""])):
        if not re.fullmatch(_TIME, line):
            yield f"{following} {line}" if re.fullmatch(_TIME, following) else line


def _messages(lines: Iterable[str], header: re.Pattern[str]) -> Iterator[Record]:
    opening: Record = {"time": None, "author": None}
    body: list[str] = []
    for line in lines:
        found = header.fullmatch(line)
        if body and (found or len(body) == _LONGEST_MESSAGE):
            yield opening | {"text": "\n".join(body)}
            body = []
        if found:
            opening = found.groupdict()
            line = opening.get("text", "")
        elif header is _INLINE and re.match(_TIME + " - ", line):  # WhatsApp's notices have no author.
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

"""A part of speech for each entry of a dictionary, in jieba's tags."""

from typing import Any

_TAG_OF_TYPE = {"person": "nr", "place": "ns", "organization": "nt", "work": "nz", "term": "n"}
#: A Chinese name has up to three characters. A longer word that starts with one is a title or a thing.
_LONGEST_NAME = 3


def part_of_speech(word: str, type: str | None, jieba: Any) -> str:
    """The tag that `jieba` has for the word, or else that of its type, or else one guessed from its parts.

    >>> from chengci.read import general_dictionary
    >>> entries = [("师父", "person"), ("雾隐港", "place"), ("裴望舒", None), ("星砂奶茶", None), ("走去", None)]
    >>> [part_of_speech(word, type, general_dictionary()) for word, type in entries]
    ['n', 'ns', 'nr', 'n', 'v']
    """
    is_known = jieba.has_word(word)
    if not is_known and type in _TAG_OF_TYPE:
        return _TAG_OF_TYPE[type]
    tags: list[str] = [tag for _, tag in jieba.tag(word, not is_known)]
    if is_known and len(tags) == 1:
        return tags[0]
    first, head = tags[0], tags[-1]
    if "·" in word or (first.startswith("nr") and len(word) <= _LONGEST_NAME) or head.startswith("nr"):
        return "nr"
    if head in ("ns", "nt", "nz"):
        return head
    if first in ("v", "d") and head in ("v", "p", "ul", "uz") and len(word) <= _LONGEST_NAME:
        return "v"
    # Most new words are nouns, and a wrong guess of anything else would hide one from keyword extraction.
    return "n"

"""The definitions, written as plainly as possible, for the engine to be checked against."""

import math
import unicodedata
from collections import Counter, defaultdict

import regex


def symbols(text, mixed):
    text = regex.sub("[Ａ-Ｚａ-ｚ０-９]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    if not mixed:
        return list(text)
    typesetters_space = r"(?<=[\p{Han}\p{Hiragana}]) (?=[a-z0-9])|(?<=[a-z0-9]) (?=[\p{Han}\p{Hiragana}])"
    return regex.findall(r"(?s)[a-z0-9]+|.", regex.sub(typesetters_space, "", text.lower()))


def is_unit(symbol, mixed):
    return bool(regex.fullmatch(r"\p{Han}|\p{Hiragana}|[A-Za-z0-9]+" if mixed else r"\p{Han}", symbol))


def entropy(neighbours):
    counts = [1] * sum(map(str.isspace, neighbours))
    counts += Counter(each for each in neighbours if not each.isspace()).values()
    return -sum(count / len(neighbours) * math.log2(count / len(neighbours)) for count in counts)


def measure(documents, max_length, mixed=False):
    """word -> (count, cohesion, left entropy, right entropy)."""
    left, right = defaultdict(list), defaultdict(list)
    for document in documents:
        text = [" ", *symbols(document, mixed), " "]
        for start in range(1, len(text) - 1):
            for stop in range(start + 1, min(len(text), start + max_length + 1)):
                if not is_unit(text[stop - 1], mixed):
                    break
                left[tuple(text[start:stop])].append(text[start - 1])
                right[tuple(text[start:stop])].append(text[stop])
    count = {word: len(found) for word, found in left.items()}
    total = sum(number for word, number in count.items() if len(word) == 1 and not word[0].isascii())

    def cohesion(word):
        splits = (count[word[:cut]] * count[word[cut:]] for cut in range(1, len(word)))
        return min((math.log2(count[word] * total / product) for product in splits), default=0)

    return {"".join(w): (count[w], cohesion(w), entropy(left[w]), entropy(right[w])) for w in count}

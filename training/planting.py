"""Invented names and terms, planted in the text. They are the only labels that are certainly right.

jieba lacks most long names, so without these the networks would learn that long strings are phrases.
"""

import random
from collections import Counter, defaultdict
from functools import cache

from training import teacher
from training.teacher import Token

#: One invented word for this many tokens.
_RARITY = 1500
_MOST_WORDS = 400


@cache
def _stock(*tags: str) -> list[str]:
    return [word for word, (count, tag) in teacher.entries().items() if tag in tags and count > 30 and len(word) > 1]


def plant(tokens: list[Token], rng: random.Random) -> list[Token]:
    places = defaultdict(list)
    for place, token in enumerate(tokens):
        places[token.text].append(place)
    nouns = [word for word in places if teacher.tag(word)[:1] == "n" and len(word) == 2]
    if not nouns:
        return tokens
    noun_places = [place for word in nouns for place in places[word]]
    line_ends = places["\n"] or noun_places
    letters = Counter(
        "".join(word * len(found) for word, found in places.items() if teacher.IDEOGRAPHS.fullmatch(word))
    )
    alphabet, weights = list(letters), [count**0.5 for count in letters.values()]
    noun_weights = [len(places[word]) for word in nouns]

    renamable = nouns[:1] + [
        word
        for word in places
        if teacher.tag(word)[:1] in ("n", "") and teacher.IDEOGRAPHS.fullmatch(word) and len(word) > 1
    ]
    renamable_weights = [len(places[word]) ** 1.3 for word in renamable]

    def characters(count: int) -> str:
        return "".join(rng.choices(alphabet, weights, k=count))

    def common() -> str:
        return rng.choices(alphabet, list(letters.values()))[0]

    def noun() -> str:
        return rng.choices(nouns, noun_weights)[0]

    def surname() -> str:
        return rng.choice(_stock("nrfg"))[0]

    def foreign() -> str:
        return rng.choice(_stock("nrt"))[:4]

    def term() -> str:
        return rng.choice(_stock("n", "vn", "nz"))[: rng.choice([2, 2, 3])]

    inventions = [
        lambda: characters(rng.choice([2, 3, 3, 4, 4, 5])),
        lambda: common() + characters(1),
        # As 的士 and 目的 are: a rare character with one of the very commonest.
        lambda: "".join(rng.sample([rng.choice(alphabet), rng.choice(letters.most_common(8))[0]], 2)),
        lambda: surname() + characters(2),
        lambda: characters(rng.choice([1, 2, 2, 3])) + noun(),
        lambda: characters(2) + rng.choice(_stock("ns"))[-1],
        lambda: noun() + rng.choice(_stock("n", "ns"))[-1],
        lambda: term() + term() + rng.choice(["", "", term(), noun()]),
        lambda: foreign() + "·" + foreign(),
        lambda: rng.choice([f"{rng.randrange(10, 999)}{term()}", f"{characters(1)}{rng.randrange(10, 999)}"]),
    ]
    planted = [[token] for token in tokens]
    for _ in range(min(_MOST_WORDS, int(len(tokens) / _RARITY + rng.uniform(0, 2)))):
        if rng.random() < 0.12:  # A fuller form of a common word, as 孙悟空 is of 悟空.
            short = noun()
            word = Token(rng.choice([surname(), surname(), characters(2)]) + short, True)
            for place in rng.sample(places[short], int(len(places[short]) * rng.uniform(0.1, 0.5))):
                planted[place] = [word]
            continue
        word = Token(rng.choice(inventions)()[:8], True)
        if rng.random() < 0.2:  # A new name for a word, which keeps its frequency and its company.
            renamed = places[rng.choices(renamable, renamable_weights)[0]]
            if len(renamed) > 50 and rng.random() < 0.85:  # The commonest words are short.
                word = Token(
                    rng.choice(
                        [common() + characters(1), characters(2), characters(1) + common(), surname() + characters(2)]
                    ),
                    True,
                )
            for place in renamed:
                planted[place] = [word]
            continue
        count = round(3 * min(40, len(tokens) / 300 + 2) ** rng.random())
        slots = rng.choices([noun_places, range(len(tokens)), line_ends], [7, 2, 1])[0]
        for place in rng.choices(slots, k=count):
            planted[place] = [word] if slots is noun_places else [tokens[place], word]
    return [token for group in planted for token in group]

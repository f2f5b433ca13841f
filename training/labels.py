"""What the networks should say of each candidate of a training text, and how they should cut the text."""

from dataclasses import dataclass

import numpy as np

from chengci.encode.characters import HAN, JOINER, LETTER, SPACE
from chengci.measure import trie
from chengci.measure.candidates import LEFT, Candidates, weakest_splits
from chengci.run.kernel import Array
from training import teacher
from training.teacher import Token

#: A string is a word if the teacher cuts out this share of its occurrences.
_WORD_SHARE = 0.15
#: A noun phrase that occurs this often, and takes this share of its rarer part, is a name or a term.
_TERM_COUNT, _TERM_SHARE = 6, 0.15


@dataclass(frozen=True)
class Labels:
    #: By candidate: whether it is a word, and how much a mistake on it costs (0 if the teacher is unsure).
    is_word: Array
    cost: Array
    #: The text, with the words that the teacher is unsure of blanked out.
    ids: Array
    #: By word of the text: its start, and its node (0 for an unseen pair or a blank).
    starts: Array
    nodes: Array
    is_unseen_pair: Array


def label(candidates: Candidates, ids: Array, tokens: list[Token]) -> Labels:
    starts, is_sure = _align(candidates, ids, tokens)
    edges = trie.build_edges(candidates.prefix, candidates.last_unit)
    longest, _ = trie.longest_matches(edges, ids, candidates.alphabet.first_unit)
    count = np.maximum(candidates.count, 1)

    def share(nodes: Array) -> Array:
        return np.bincount(nodes, minlength=len(candidates)) / count

    is_term, is_doubtful = _terms(candidates, share(_nodes(candidates, longest, starts)[is_sure]))
    starts, is_sure = _join_terms(candidates, longest, starts, is_sure, is_term)
    nodes = _nodes(candidates, longest, starts)
    sure, unsure = share(nodes[is_sure]), share(nodes[~is_sure])
    is_word = np.clip(sure / _WORD_SHARE, 0, 1)

    # Junk costs users more than a missing rare word, and a missing long name costs them most.
    length = candidates.length
    long_cost = np.select([count >= 15, count >= _TERM_COUNT], [5, 4], 2)
    is_idiom = (length == 4) & ~is_term
    cost = np.select([is_word == 0, is_idiom, length > 2, count >= 100], [3, 3 * long_cost, long_cost, 6], 1)
    has_latin = candidates.contains(np.arange(len(candidates)), candidates.alphabet.kinds == LETTER)
    cost[((unsure > 0.2) & (sure < unsure)) | (is_doubtful & (is_word < 0.5)) | has_latin | (length < 2)] = 0

    lengths = np.diff(starts, append=len(ids))
    is_han = candidates.alphabet.kinds == HAN
    is_pair = is_sure & (nodes == 0) & (lengths == 2) & is_han[ids[starts]] & is_han[ids[starts + lengths - 1]]
    nodes[~is_sure] = 0
    blanked = np.where(np.repeat((nodes == 0) & ~is_pair & (lengths > 1), lengths), SPACE, ids).astype(ids.dtype)
    return Labels(is_word, cost, blanked, starts, nodes, is_pair)


def _align(candidates: Candidates, ids: Array, tokens: list[Token]) -> tuple[Array, Array]:
    """Each token's first unit. A token that starts or ends inside a Latin run is unsure."""
    spelled = np.array([len(spelling) for spelling in candidates.alphabet.spellings])[ids]
    unit_starts = np.concatenate([[0], np.cumsum(spelled)])
    token_starts = np.cumsum([0, *(len(token.text) for token in tokens)])
    if token_starts[-1] != unit_starts[-1]:
        raise ValueError("the tokens do not spell the encoded text")
    places = np.searchsorted(unit_starts, token_starts)
    is_aligned, lengths = unit_starts[places] == token_starts, np.diff(places)
    is_sure = (np.array([token.is_sure for token in tokens]) & is_aligned[:-1] & is_aligned[1:]) | (lengths == 1)
    return places[:-1][lengths > 0], is_sure[lengths > 0]


def _nodes(candidates: Candidates, longest: Array, starts: Array) -> Array:
    """The node that spells each token, or 0."""
    lengths, nodes = np.diff(starts, append=len(longest)), longest[starts]
    while (too_long := candidates.length[nodes] > lengths).any():
        nodes = np.where(too_long, candidates.prefix[nodes], nodes)
    return np.where(candidates.length[nodes] == lengths, nodes, 0)


def _terms(candidates: Candidates, word_share: Array) -> tuple[Array, Array]:
    """Noun phrases that stick together in this text and are free on both sides, and those that nearly do."""
    count, length = candidates.count, candidates.length
    is_free = (candidates.entropy.min(axis=1) > 1.2) & (candidates.shares[:, :, 2].max(axis=1) < 0.55)
    nodes = np.flatnonzero((length >= 2) & (count >= _TERM_COUNT) & is_free & (word_share < 0.3)).astype(np.int32)
    left, right = weakest_splits(nodes, candidates.prefix, candidates.suffix, length, count)
    stickiness = count[nodes] / np.minimum(count[left], count[right])
    is_term = np.zeros(len(candidates), bool)
    # jieba splits every foreign name at its dot, so it says nothing of them.
    is_doubtful = candidates.contains(np.arange(len(candidates)), candidates.alphabet.kinds == JOINER)
    is_doubtful &= (candidates.shares[:, :, 2].max(axis=1) < 0.7) & (count < 3 * candidates.min_count + 100)
    for node, word, sticks in zip(nodes, candidates.spell(nodes), stickiness, strict=True):
        parts = teacher.noun_phrase(word) if len(word) <= 6 and teacher.IDEOGRAPHS.fullmatch(word) else None
        if not parts or len(parts) > 3:
            continue
        if len(word) == 2 and (len(parts) > 1 or teacher.frequency(word) > teacher.DOUBTFUL_FREQUENCY):
            continue
        tags = [teacher.tag(part) for part in parts if len(part) > 1]
        has_name = len(tags) < len(parts) or any(tag in ("nr", "nrt", "nz", "nrfg", "ns", "") for tag in tags)
        needed = _TERM_SHARE if has_name else 4 * _TERM_SHARE
        is_two_people = sum(tag in ("nr", "") for tag in tags) > 1
        is_term[node] = sticks > needed and not is_two_people
        is_doubtful[node] = sticks > (needed if is_two_people else needed / 2)
    is_term[_speakers(candidates, is_free)] = True
    return is_term, is_doubtful


def _speakers(candidates: Candidates, is_free: Array) -> Array:
    """Whatever often opens a clause and then speaks is a name, however jieba cuts it."""
    count, length = candidates.count, candidates.length
    speaks = np.isin(candidates.last_unit, candidates.find(["道", "曰"]))
    spoken = np.bincount(candidates.prefix[speaks], count[speaks], len(candidates))
    opens = candidates.shares[:, LEFT, 0] < 0.7
    nodes = np.flatnonzero((length >= 2) & (length <= 4) & (spoken >= 4) & (spoken > 0.08 * count) & opens & is_free)
    return nodes[np.array([teacher.could_be_name(word) for word in candidates.spell(nodes)], bool)]


def _join_terms(
    candidates: Candidates, longest: Array, starts: Array, is_sure: Array, is_term: Array
) -> tuple[Array, Array]:
    """Make one token of each run of tokens that spells a term, longest and leftmost first."""
    is_start = np.zeros(len(longest) + 1, bool)
    is_start[starts] = True
    term_length, nodes = np.zeros(len(starts), np.int64), longest[starts]
    while nodes.any():
        length = candidates.length[nodes]
        term_length = np.where((term_length == 0) & is_term[nodes] & is_start[starts + length], length, term_length)
        nodes = candidates.prefix[nodes]
    is_sure, end = is_sure.copy(), 0
    for token in np.flatnonzero(term_length):
        if starts[token] >= end:
            end = starts[token] + term_length[token]
            is_start[starts[token] + 1 : end], is_sure[token] = False, True
    return starts[is_start[starts]], is_sure[is_start[starts]]

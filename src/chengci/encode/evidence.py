"""Which parts of a text are no evidence of words: foreign passages, stutters and copies.

Each is a *span*, a row of start and stop in a block's tokens. Learning skips them; quoting and counting posts do not.
"""

from collections.abc import Sequence

import numpy as np

from chengci.encode.tokens import Tokens
from chengci.run.kernel import Array, Int, kernel
from chengci.run.runner import Runner
from chengci.run.store import Store, Stored
from chengci.text.characters import HAN, JOINER, KATAKANA, LETTER, LINE, NUMERALS, SPACE, to_points

NO_SPANS = np.zeros((0, 2), np.int32)
NO_FINGERPRINTS = np.zeros((0, 2), np.int64)
#: More Latin runs than this, with no Chinese between them, are English or code.
_MOST_RUNS = 4
#: A string of up to this many tokens that comes three times running is a stutter.
_LONGEST_STUTTER = 32
#: A passage this long does not recur by chance. A sentence of half a line may, so it counts twice before it is a copy.
_PASSAGE, _SENTENCE = 32, 8
#: A fingerprint is a row of these. The digest's lowest bit says that a second occurrence is no copy yet.
_DIGEST, _SPAN = range(2)
_BUCKETS = 256
_FINGERPRINTS_AT_ONCE = 2**19
_IS_NUMERAL = np.zeros(2**16, bool)
_IS_NUMERAL[to_points(NUMERALS)] = True


def foreign_spans(tokens: Tokens) -> Array:
    """Lines without Chinese, and the English or code inside other lines."""
    runs = np.flatnonzero(tokens.kinds >= LETTER)
    spans = np.empty((len(runs) + 1, 2), np.int32)
    return spans[: _foreign(tokens.symbols, tokens.kinds, runs, spans)]


@kernel
def _foreign(symbols: Array, kinds: Array, places_of_runs: Array, spans: Array) -> int:
    found = done = 0
    for place in places_of_runs:
        if place < done:
            continue
        start = place
        while start and kinds[start - 1] != LINE and not JOINER <= kinds[start - 1] <= KATAKANA:
            start -= 1
        runs, starts_line = 0, start == 0 or kinds[start - 1] == LINE
        for at in range(start, len(symbols)):
            symbol, kind, done = symbols[at], kinds[at], at + 1
            runs += kind >= LETTER
            is_over = kind == LINE or JOINER <= kind <= KATAKANA
            if is_over or (not starts_line and (0x3001 <= symbol <= 0x3011 or 0xFF01 <= symbol <= 0xFF1F)):
                is_line = starts_line and kind == LINE
                spans[found, 0], spans[found, 1] = start, at + is_line
                found += runs > 0 and (is_line or runs > _MOST_RUNS)
                runs, start = 0, at + 1
            if is_over:
                break
    return found


def stutter_spans(block_ids: Array, tokens: Tokens) -> Array:
    """All but the first copy in 鲸骨岛，鲸骨岛，鲸骨岛, and all but two characters of 哈哈哈哈."""
    last_seen = np.full(int(block_ids.max(initial=0)) + 1, -_LONGEST_STUTTER - 1, np.int32)
    spans = np.empty((len(block_ids) // 3 + 1, 2), np.int32)
    return spans[: _stutters(block_ids, tokens.symbols, tokens.kinds, _IS_NUMERAL, last_seen, spans)]


@kernel
def _stutters(ids: Array, symbols: Array, kinds: Array, is_numeral: Array, last_seen: Array, spans: Array) -> int:
    found = 0
    done: Int = 0
    start: Int
    stop: Int
    for at in range(np.uint64(max(len(ids) - 1, 0))):
        start, last_seen[ids[at]] = np.int64(last_seen[ids[at]]), at
        stop = np.int64(at)
        period, differs = stop - start, ids[at + np.uint64(1)] ^ ids[np.uint64(max(start + 1, 0))]
        # One test for all, which seldom holds, so that the processor can predict it.
        if not np.int64(differs) | ((_LONGEST_STUTTER - period) | (start - done)) >> 32:
            while stop < len(ids) and ids[stop] == ids[stop - period] and kinds[stop] != LINE:
                stop += 1
            while start > done and ids[start - 1] == ids[start - 1 + period] and kinds[start - 1] != LINE:
                start -= 1
            if stop - start >= 3 * period - (period > 2):
                spans[found, 0], spans[found, 1], done = start + max(period, 2), stop, stop
                found += not (period == 1 and 0 <= symbols[at] < len(is_numeral) and is_numeral[symbols[at]])
    return found


def post_fingerprints(tokens: Tokens, digests: Array) -> Array:
    """One for each line whose digest is not 0."""
    stops = np.flatnonzero(tokens.kinds == LINE) + 1
    starts = np.concatenate([[0], stops[:-1]])
    return np.stack([digests.view(np.int64) & ~1, starts << 32 | stops], axis=1).compress(digests != 0, axis=0)


@kernel
def passage_fingerprints(symbols: Array, kinds: Array, is_row: Array) -> Array:
    """One for each sentence, and one for the passage of several that each short sentence starts.

    No passage goes past the end of a line that `is_row` of a table, since the next row is someone else's.
    """
    room = len(symbols) // 2 + 1
    digests, sizes, spans = np.empty(room, np.int64), np.empty(room, np.int32), np.empty((room, 2), np.int64)
    is_last = np.empty(room + 1, np.uint8)
    sentences = start = size = digest = line = 0
    for at in range(len(symbols)):
        symbol, kind = symbols[at], kinds[at]
        if kind > SPACE:
            digest = (digest ^ symbol) * 0x2545F4914F6CDD1D + 0x9E3779B1
        size += (kind >= HAN) & (kind <= KATAKANA)
        if (kind == LINE) | (symbol == 0x3002) | (symbol == 0xFF01) | (symbol == 0xFF1F):  # 。！？
            if size:
                digests[sentences], sizes[sentences] = digest ^ (digest >> 29), size
                spans[sentences, 0], spans[sentences, 1] = start, at + 1
                sentences += 1
                is_last[sentences] = False
            is_last[sentences] |= kind == LINE and line < len(is_row) and is_row[line]
            start, size, digest, line = at + 1, 0, 0, line + (kind == LINE)
    rows, found = np.empty((2 * sentences, 2), np.int64), 0
    for first in range(sentences):
        if _SENTENCE <= sizes[first] < _PASSAGE:
            rows[found, _DIGEST], rows[found, _SPAN] = digests[first] | 1, spans[first, 0] << 32 | spans[first, 1]
            found += 1
        digest = size = 0
        for last in range(first, min(sentences, first + _PASSAGE)):
            digest = (digest ^ digests[last]) * 0x2545F4914F6CDD1D
            digest ^= (digest >> 32) & 0xFFFFFFFF
            # A few stock phrases soon come in the same order by chance, so each counts once.
            is_new = True
            for earlier in range(first, last):
                is_new &= digests[earlier] != digests[last]
            size += sizes[last] * is_new
            if size >= _PASSAGE:
                rows[found, _DIGEST], rows[found, _SPAN] = digest & ~1, spans[first, 0] << 32 | spans[last, 1]
                found += 1
            if size >= _PASSAGE or is_last[last + 1]:
                break
    return rows[:found]


def store_fingerprints(rows: Array, store: Store) -> tuple[Stored, Array]:
    """In buckets by digest, with where each bucket starts, so that the corpus can be searched a part at a time."""
    bucket = (rows[:, _DIGEST] >> 56).astype(np.uint8)
    starts = np.concatenate([[0], np.cumsum(np.bincount(bucket, minlength=_BUCKETS))])
    return store.put(rows.take(np.argsort(bucket, kind="stable"), axis=0)), starts


def find_copies(fingerprints: Sequence[tuple[Stored, Array]], runner: Runner) -> list[Array]:
    """For each block, the spans that repeat earlier text."""

    def search(buckets: Sequence[int]) -> tuple[Array, Array]:
        parts = [stored.rows(starts[buckets[0]], starts[buckets[-1] + 1]) for stored, starts in fingerprints]
        rows = np.concatenate(parts)
        copies = np.flatnonzero(_are_copies(rows))
        return np.searchsorted(np.cumsum(list(map(len, parts))), copies, "right").astype(np.int32), rows[copies, _SPAN]

    total = sum(int(starts[-1]) for _, starts in fingerprints)
    if not total:
        return [NO_SPANS] * len(fingerprints)
    searches = runner.split(range(_BUCKETS), 1, at_least=total // _FINGERPRINTS_AT_ONCE)
    blocks, packed = map(np.concatenate, zip(*runner.map_here(search, searches, "Finding copies"), strict=True))
    ends = np.cumsum(np.bincount(blocks, minlength=len(fingerprints)))
    parts = np.split(packed[np.argsort(blocks)], ends[:-1])
    return [merged(np.stack([part >> 32, part & 0xFFFFFFFF], axis=1)) for part in parts]


@kernel
def _are_copies(rows: Array) -> Array:
    mask = 15
    while mask < 2 * len(rows):
        mask = 2 * mask + 1
    digests, seen = np.empty(mask + 1, np.int64), np.empty(mask + 1, np.uint8)
    for slot in range(mask + 1):
        seen[slot] = 0
    is_copy = np.empty(len(rows), np.uint8)
    for row in range(len(rows)):
        digest = rows[row, _DIGEST]
        slot = (digest >> 1) & mask
        while seen[slot] and digests[slot] != digest:
            slot = (slot + 1) & mask
        is_copy[row] = seen[slot] > (digest & 1)
        digests[slot], seen[slot] = digest, min(seen[slot] + 1, 2)
    return is_copy


def merged(*spans: Array) -> Array:
    """The same tokens in as few spans as can be, in order."""
    rows = np.concatenate(spans)
    if not len(rows):
        return NO_SPANS
    rows = rows[np.argsort(rows[:, 0])]
    reach = np.maximum.accumulate(rows[:, 1])
    is_first = np.concatenate([[True], rows[1:, 0] > reach[:-1]])
    return np.stack([rows[is_first, 0], reach[np.roll(is_first, -1)]], axis=1).astype(np.int32)


@kernel
def without(ids: Array, renumbering: Array, spans: Array) -> Array:
    """The ids, renumbered, with one boundary in the place of each span."""
    kept, end, start = np.empty(len(ids), renumbering.dtype), 0, 0
    for span in range(len(spans) + 1):
        stop = spans[span, 0] if span < len(spans) else len(ids)
        for at in range(stop - start):
            kept[np.uint64(end + at)] = renumbering[ids[np.uint64(start + at)]]
        end += stop - start
        if span < len(spans):
            start = spans[span, 1]
            kept[end] = min(renumbering[ids[start - 1]], SPACE)
            # A whole line leaves nothing, so that what was between two lines cannot matter.
            end += not (end and kept[end] == kept[end - 1] == LINE)
    return kept[:end]


@kernel
def count_within(ids: Array, is_counted: Array, spans: Array) -> int:
    count = 0
    for span in range(len(spans)):
        for at in range(spans[span, 0], spans[span, 1]):
            count += is_counted[ids[at]]
    return count

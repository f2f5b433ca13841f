"""Which of one period's hot words tell the same story.

Words are joined where they are used in the same posts, as in MABED (Guille and Favre 2015), or keep the same company.
Some pairs are *rivals* and stay apart whatever else joins them, so that a general word cannot join two stories.

The constants were chosen on a hundred days of headlines, with model-labelled stories.
"""

import re
from dataclasses import dataclass

import numpy as np

from chengci.run.kernel import Array, kernel

#: Either is enough to join two words: so like a company, or this share of one's posts, beyond chance, with the other.
_ALIKE, _TOGETHER = 0.055, 0.5
#: With this many posts in the period, it means something that a word never meets another...
_ENOUGH_POSTS = 5
#: ...and with this many, that a name is not tied to another.
_MANY_POSTS = 7
#: Two people need only so many, if no other name is tied to both.
_FEW_POSTS = 3
#: A story of no one is a side of a person with twice its posts, if its first word is this near to a tie with them.
_ABOUT = 0.75
#: Words of so many posts that never meet are rivals even if they share no one word.
_PLENTY_OF_POSTS = 24
#: A day's job has no later posts to read, so its samples are smaller than this, and less alike.
_USUAL_SAMPLE = 35
#: Shares of a word's posts: in which it never meets another, and in which it is much used with another.
_NEVER, _MUCH = 0.03, 0.3
#: A word that is so much more specific than those it is used with is their story, and not a general word.
_MORE_SPECIFIC = 1.25
#: A word of the general dictionary is less likely to name a story.
GENERAL_WEIGHT = 0.5


@dataclass(frozen=True)
class Bursts:
    """A period's hot words, strongest first. In the square arrays, a row is about the posts of that word."""

    words: list[str]
    #: Posts in the period.
    count: Array
    #: Posts whose text was read, from the period and around it.
    sampled: Array
    #: Whether the general dictionary has it.
    is_general: Array
    is_person: Array
    #: The share of all its posts that are in periods where it is hot.
    burstiness: Array
    #: The share of a word's posts in the period that have each other word, beyond chance.
    together: Array
    #: The same for its posts in and around the period.
    ever_together: Array
    #: The cosine of their companies.
    alike: Array


@dataclass(frozen=True)
class Story:
    #: Indices of bursts, strongest first.
    words: list[int]
    #: Those that no other story uses much. The story's posts are the posts of these.
    own: list[int]


def find_stories(bursts: Bursts) -> list[Story]:
    if len(bursts.words) == 1:
        return [Story([0], [0])]
    # Larger samples of posts have more in common by chance.
    least_alike = _ALIKE * np.sqrt(np.minimum.outer(bursts.count, bursts.count) / _ENOUGH_POSTS).clip(1, 2)
    least_alike *= np.sqrt(np.minimum.outer(bursts.sampled, bursts.sampled) / _USUAL_SAMPLE).clip(0.7, 1)
    ties = np.maximum(bursts.alike / least_alike, np.maximum(bursts.together, bursts.together.T) / _TOGETHER)
    rivals, stories = _rivals(bursts, ties), []
    for words in _with_their_people(_clusters(ties, rivals), bursts, ties, rivals):
        is_shared = bursts.together[rivals[words].any(axis=0)].max(axis=0, initial=0) >= _MUCH
        stories.append(Story(words, [word for word in words if not is_shared[word]] or words))
    return stories


def _with_their_people(clusters: list[list[int]], bursts: Bursts, ties: Array, rivals: Array) -> list[list[int]]:
    """An illness bursts beside the star who died of it, and most of its posts then do without the name."""
    stories = {words[0]: words for words in clusters}
    story_of = {word: words[0] for words in clusters for word in words}
    for words in clusters:
        lead = words[0]
        to_people = ties[lead] * bursts.is_person * (bursts.count >= 2 * bursts.count[lead])
        other = story_of[int(to_people.argmax())]
        is_side = to_people.max() >= _ABOUT and not bursts.is_person[words].any()
        if is_side and not rivals[np.ix_(words, stories[other])].any():
            stories[other] = sorted(stories[other] + stories.pop(lead))
    return list(stories.values())


def _rivals(bursts: Bursts, ties: Array) -> Array:
    """Pairs that share a word and never meet, and pairs of busy names with no tie, such as two athletes at the Games.

    Two words that are both much used with a more specific one are no rivals: they are sides of its story.
    """
    is_with, has_enough = bursts.together >= _MUCH, bursts.count >= _ENOUGH_POSTS
    never_meet = np.outer(has_enough, has_enough) & (np.maximum(bursts.ever_together, bursts.ever_together.T) < _NEVER)
    is_large = bursts.count >= _PLENTY_OF_POSTS
    is_busy_name = (bursts.count >= _MANY_POSTS) & ~bursts.is_general
    rivals: Array = never_meet & ((_overlaps(is_with, is_with) > 0) | np.outer(is_large, is_large))
    is_someone = bursts.is_person & (bursts.count >= _FEW_POSTS)
    to_names = (ties >= 1) & ~bursts.is_general
    are_strangers = np.outer(is_someone, is_someone) & (_overlaps(to_names, to_names) == 0)
    rivals |= (np.outer(is_busy_name, is_busy_name) | are_strangers) & (ties < 1)
    if not rivals.any():
        return rivals
    specificity = bursts.burstiness * np.where(bursts.is_general, GENERAL_WEIGHT, 1)
    are_alike = _are_spelled_alike(bursts.words)
    is_side_of = is_with & ((_MORE_SPECIFIC * specificity[:, None] < specificity) | (are_alike & ~bursts.is_general))
    are_sides = _overlaps(is_with, is_side_of) > 0
    rivals &= ~(are_sides | are_sides.T | are_alike)
    # Two turns of phrase never meet either, and share the words of both stories. The stronger rivals are the stories.
    rank = np.arange(len(ties))
    strongest_rivalry = np.where(rivals, np.maximum.outer(rank, rank), len(rank)).min(axis=1)
    are_phrases = _overlaps(is_with, is_with & (strongest_rivalry < rank[:, None])) > 0
    rivals &= ~(are_phrases | are_phrases.T)
    return rivals


def _are_spelled_alike(words: list[str]) -> Array:
    """Whether they share most of their characters. Two spellings of a name never meet either: 核污水 and 核污染水."""
    pieces = [set(re.findall("[a-z0-9]+|.", word.lower())) for word in words]
    column = {piece: at for at, piece in enumerate(set().union(*pieces))}
    has = np.zeros((len(words), len(column)), bool)
    for row, own in enumerate(pieces):
        has[row, [column[piece] for piece in own]] = True
    common = _overlaps(has, has)
    are_alike: Array = 4 * common > np.add.outer(common.diagonal(), common.diagonal())
    return are_alike


@kernel
def _overlaps(rows: Array, others: Array) -> Array:
    """In how many columns each two rows are both true. They are sparse, and BLAS would start threads for each."""
    overlaps = np.zeros((len(rows), len(others)))
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            for other in range(len(others) if rows[row, column] else 0):
                overlaps[row, other] += others[other, column]
    return overlaps


def _clusters(ties: Array, rivals: Array) -> list[list[int]]:
    """Join the closest two clusters while their tie is 1 or more.

    That tie is halfway between their strongest and their mean tie. The strongest alone would chain stories together,
    and the mean alone would split a large story into its sides.
    """
    members = [[word] for word in range(len(ties))]
    strongest, total, sizes = ties.copy(), ties.copy(), np.ones(len(ties))
    is_barred = rivals | np.eye(len(ties), dtype=bool)
    tie = np.where(is_barred, 0, ties)
    while True:
        kept, gone = sorted(divmod(int(tie.argmax()), len(ties)))
        if tie[kept, gone] < 1:
            return [sorted(cluster) for cluster in members if cluster]
        for table, join in ((strongest, np.maximum), (total, np.add), (is_barred, np.logical_or)):
            table[kept] = table[:, kept] = join(table[kept], table[gone])
        is_barred[gone] = is_barred[:, gone] = True
        sizes[kept] += sizes[gone]
        tie[gone] = tie[:, gone] = 0
        tie[kept] = tie[:, kept] = ~is_barred[kept] * (strongest[kept] + total[kept] / (sizes[kept] * sizes)) / 2
        members[kept], members[gone] = members[kept] + members[gone], []

"""`explain`: why a string is, or is not, a word of this corpus."""

from typing import TYPE_CHECKING

from chengci.commands.command import command
from chengci.options.kinds import Input
from chengci.options.lexicon import LearnOptions

if TYPE_CHECKING:
    from chengci.pipeline.explanation import Explanation


@command(LearnOptions, "天大圣 xiyouji.txt")
def explain(word: str, inputs: Input, options: LearnOptions) -> "Explanation":
    """Show why a word is listed or not: its figures, neighbours, rivals and contexts.

    >>> explain("葡萄皮", "吃葡萄不吐葡萄皮不吃葡萄倒吐葡萄皮", method="classic", min_freedom=1).reason
    'its freedom is 0, under min_freedom=1'

    The verdict is that of `discover` with the same options.
    """
    from chengci.pipeline.explanation import explain_word
    from chengci.pipeline.job import start_job

    with start_job(inputs, options) as job:
        return explain_word(word, job)

"""`report`: a page in which to see, check and choose the words."""

import hashlib
from pathlib import Path, PurePath
from typing import Any, Unpack

from chengci.commands.contrast import count_slices, for_trends, lexicon_for, read_labelled
from chengci.contrast.groups import Groups
from chengci.contrast.periods import Periods
from chengci.encode.corpus import Corpus
from chengci.errors import ChengciError
from chengci.lexicon.lexicon import Lexicon
from chengci.options import ReportOptions, flag, resolve
from chengci.output.files import whole_file
from chengci.page import content, document
from chengci.progress import log, report_progress
from chengci.read import Input
from chengci.run.runner import start

_NAMED_FILES = 5


def report(inputs: Input, /, **given: Unpack[ReportOptions]) -> Path:
    """Write a self-contained page to `output` (default report.html), and return its path.

    With a time column it also shows hot words, and with `by` each group's words.
    """
    options = resolve(ReportOptions, {**given, "output": given.get("output") or "report.html"})
    output, top = Path(options["output"] or ""), options["top"] or content.EACH
    if output.suffix.lower() not in ("", ".html", ".htm"):
        raise ChengciError(f"a report is a web page, not {output.suffix}: name it .html")
    with start(options) as runner:
        corpus, groupings, source = read_labelled(inputs, options, runner, "if evident")
        groups = Groups.of(corpus, groupings, options, None) if groupings else None
        lexicon = lexicon_for(source, corpus, runner)
        words = content.choose_words(lexicon)
        page: dict[str, Any] = {
            "summary": _summary(corpus, lexicon) | {"each": top},
            "words": content.describe_words(words, corpus, runner),
            "distribution": content.describe_distribution(lexicon),
        }
        if "time" in corpus.labels.columns and (options["time_column"] or corpus.labels["time"].is_not_null().any()):
            periods = Periods.of(corpus, [], options)
            if periods.slices.height > 1:
                counts = count_slices(corpus, runner, for_trends(lexicon, options), periods.slice_of_post)
                page["trends"] = content.describe_trends(
                    periods, counts, periods.hot_words(counts, corpus, top), words["word"]
                )
            else:
                log.info("all posts fall in one period, so the page has no hot words; try a shorter --every")
        if groups:
            counts = count_slices(corpus, runner, lexicon, groups.slice_of_post)
            marked = groups.marked_words(counts, corpus, options["fdr"], top)
            page["groups"] = content.describe_groups(groups, counts, marked, words["word"])
    report_progress("Writing", None)
    with whole_file(output) as file:
        file.write(document.render(page, options["lang"]).encode(errors="replace"))
    return output


def _summary(corpus: Corpus, lexicon: Lexicon) -> dict[str, Any]:
    """Files go by their bare names, since the page will be sent to other people."""

    def shown(value: Any) -> str:
        if isinstance(value, tuple | list):
            return ", ".join(PurePath(str(item)).name for item in value[:_NAMED_FILES]) + " …" * (
                len(value) > _NAMED_FILES
            )
        return str(value)

    settings = [
        flag(name) if value is True else flag(f"no_{name}") if value is False else f"{flag(name)} {shown(value)}"
        for name, value in lexicon.options.items()
        if value not in (None, (), []) and name != "sort" and (name != "new" or value)
    ]
    identity = f"{corpus.unit_count} {corpus.size} {len(corpus.alphabet)}"
    return {
        # Decisions are stored under this, so they follow the corpus and not the page's file name or options.
        "key": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "sources": shown(corpus.names),
        "units": corpus.unit_count,
        "posts": corpus.labels.height,
        "candidates": lexicon.origin.candidates,
        "listed": len(lexicon),
        "settings": settings,
    }

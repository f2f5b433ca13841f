"""Every command, from the command line and from Python, on inputs that nothing was tuned to."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from benchmarks.corpora import MB, Corpora
from benchmarks.timing import api, cli, heading, peer, row

LONG = True


def run(corpora: Corpora) -> None:
    laws, news = corpora.unpacked("large/laws.txt.xz"), corpora.unpacked("time/xinwenlianbo.jsonl.xz")
    films = corpora.unpacked("groups/film_reviews.jsonl.xz")
    output, saved = corpora.folder / "output", corpora.folder / "lexicon.parquet"
    review = corpora.text("review.csv", lambda: "word,keep,type\n有期徒刑,yes,刑罚\n拘役,yes,刑罚\n本法,no,")
    on_text: dict[str, dict[str, object]] = {
        "discover": {},
        "discover classic": {"method": "classic"},
        "discover new": {"new": True},
        "terms": {},
        "terms review": {"review": review},
        "glossary": {},
        "keywords": {},
        "related": {},
        "explain": {},
        "contexts": {},
        "segment": {"output": output},
        "report": {"output": output},
    }
    sizes = {"10 kB": 10**4, "5 MB": 5 * MB, "50 MB": 50 * MB}

    def both(name: str, first: Path, options: Mapping[str, object]) -> str:
        command, words = name.split()[0], ["人民"] * (name in ("explain", "contexts", "related"))
        flags = [each for key, value in options.items() for each in [f"--{key}", value][: 1 if value is True else 2]]
        call = f"chengci.{command}({', '.join(map(repr, [*words, first]))}, **{options!r})"
        return f"{cli(command, *words, first, *flags, repeats=1)} / {api(call, repeats=1).seconds:.2f} s"

    heading("Every command on laws: command line / Python", "Command", *sizes)
    parts = [corpora.head(laws, size) for size in sizes.values()]
    for name, options in on_text.items():
        row(f"`{name}`", *(both(name, part, options) for part in parts))
    row("smoothnlp", *(peer("smoothnlp", part) for part in parts[:2]), "")
    lexicons = [corpora.made(f"{part.stem}.parquet", partial(cli, "discover", part, "-o", repeats=1)) for part in parts]
    row("`Lexicon.load`", *(api(f"len(chengci.Lexicon.load({each!r}))") for each in lexicons))
    row(
        "`segment --lexicon`",
        *(
            both("segment", part, {"lexicon": each, "output": output})
            for part, each in zip(parts, lexicons, strict=True)
        ),
    )
    row("`diff`", *(cli("diff", lexicons[0], each, repeats=1) for each in lexicons))
    for format in ("jieba", "rime"):
        row(f"`export {format}`", *(both("export", each, {"format": format}) for each in lexicons))
    for suffix in ("csv", "xlsx"):
        row(
            f"`discover -o .{suffix}`",
            *(both("discover", part, {"output": saved.with_suffix(f".{suffix}")}) for part in parts),
        )

    heading("Posts and mixed text: command line / Python", "Input", "Command", "A hundredth", "A tenth", "All")
    inputs: list[tuple[str, Path, dict[str, dict[str, object]]]] = [
        ("News, 13 MB", news, {"terms": {}, "trends events": {"events": True}, "groups": {"by": "weekday"}}),
        ("Short reviews, 3 MB", films, {"discover": {}, "groups": {"by": "score"}}),
        ("Mixed Latin, 17 MB", corpora.mixed(), {"discover": {}, "segment": {"output": output}}),
    ]
    for name, path, commands in inputs:
        parts = [*(corpora.head(path, path.stat().st_size // part) for part in (100, 10)), path]
        for command, options in commands.items():
            row(name, f"`{command}`", *(both(command, part, options) for part in parts))

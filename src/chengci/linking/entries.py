"""From a corpus's terms and two passes over its text to the entries of its glossary."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from chengci.contrast.aliases import Aliases
from chengci.contrast.lines import Lines, PostScan, Scan
from chengci.lexicon.contents import Contents
from chengci.lexicon.job import Job
from chengci.lexicon.pool import Pool
from chengci.lexicon.terms import SCORE
from chengci.linking import contractions, people
from chengci.linking.links import Link, Things, stated_links
from chengci.linking.mentions import Mentions, find_mentions
from chengci.linking.statements import Statement, statements_in
from chengci.models.terms.judging import types_by_spelling
from chengci.read import Notes, Source, general_entries
from chengci.run.runner import Runner
from chengci.run.store import Shared
from chengci.text.characters import fold_case

#: Of a name that the text defines or introduces.
_STATED_CONFIDENCE = 0.8
#: So many of the best people are searched for their other names.
_PEOPLE = 3000


@dataclass(frozen=True)
class Glossary:
    terms: pl.DataFrame
    mentions: Mentions
    things: Things
    #: The first sentence that defines each term.
    definitions: dict[str, str]
    #: The names whose type a review gave. It holds for the whole entry.
    typed: list[str]

    @classmethod
    def of(
        cls,
        scan: Scan | PostScan,
        runner: Runner,
        pool: Pool,
        about: Collection[str] | None = None,
        is_listed: bool = True,
    ) -> "Glossary":
        """It is quicker `about` some names, and then holds little else. Unless it `is_listed`, it has no table."""
        terms = pool.filtered({"type": (), "top": None}).table
        reviewed = dict(pool.rows.drop_nulls("same_as")["word", "same_as"].rows())
        barred = {*pool.excluded, *pool.rows.filter(pl.col("verdict").eq_missing(False))["word"]}
        sure = runner.share(frozenset(terms.filter(pl.col("confidence") > 0.4)["word"]))
        found = scan.map(partial(_statements, shared=sure, about=about), "Reading definitions")
        statements = _in_one_case([each for own, _, _ in found for each in own], terms["word"], barred)
        if about is not None:
            has_person = terms.filter(pl.col("word").is_in(list(about)), type="person").height > 0
            is_kin = pl.col("word").str.contains_any(list({each for name in about for each in name[:1]}) or ["\n"])
            terms = terms.filter(pl.when(type="person").then(has_person).otherwise(is_kin))
        persons = terms.filter(pl.col("type") == "person", pl.col("word").str.len_chars() > 1).head(_PEOPLE)
        cast = people.Cast.of(
            dict(persons.sort("count", descending=True, maintain_order=True)["word", "confidence"].rows())
        )
        possible = contractions.possible_contractions(terms)
        definitions = {each.name: each.sentence for each in reversed(statements) if each.kind == "definition"}
        stated = _names_in(each for each in statements if each.other)
        styled = _names_in(each for each in statements if each.kind == "style name")
        watched = [*cast.people, *cast.forms(), *cast.titled(), *cast.given_names(), *cast.styled(statements), *styled]
        watched += [*possible, *(word for own in possible.values() for word in own)]
        counted = [*terms["word"], *_names_in(statements)] if is_listed else stated
        mentions = find_mentions(scan, runner, watched, [*counted, *reviewed, *reviewed.values()])

        counts = dict(mentions.table["word", "count"].rows())
        things = Things(_parted(reviewed, counts) | barred)
        for links in (
            stated_links(_of_people(statements, set(cast.people)), counts, _frequencies(stated), _kin(terms, stated)),
            people.shown_links(cast, statements, mentions, things),
            contractions.contraction_links(possible, mentions),
        ):
            for link in links:
                things.join(link)
        for word, other in reviewed.items():
            if word != other and word in counts and other in counts:
                things.join(Link(other, word, "the review"), insist=True)
        return cls(terms, mentions, things, definitions, pool.rows.drop_nulls("given_type")["word"].to_list())

    @classmethod
    def of_input(cls, job: Job, sources: Sequence[Source], pool: Pool) -> "Glossary":
        """The input has been read before, and all has been said of it."""
        return cls.of(Scan(job, sources, job.request(), Notes(), is_repeated=True), job.runner, pool)

    def links_of(self, name: str) -> list[Link]:
        """All that hold its names together."""
        return [link for link in self.things.links if link.name in self.things.names(name)]

    def table(self) -> pl.DataFrame:
        """Best first. `names` has all of an entry's, the commonest first."""
        names = self._names()
        is_chinese, is_name = pl.col("word").str.contains(r"\p{Han}"), pl.col("type") != "term"
        counts = dict(names["word", "count"].rows())
        own = {name: _alone(name, self.things.names(name), counts) for link in self.things.links for name in link[:2]}
        names = names.with_columns(
            thing=pl.col("word").replace({name: self.things.names(name)[0] for name in own}),
            count=pl.col("word").replace_strict(own, default=pl.col("count"), return_dtype=pl.Int64),
            definition=pl.col("word").replace_strict(self.definitions, default=None, return_dtype=pl.String),
        ).sort("count", is_chinese, pl.col("word").str.len_chars(), "word", descending=[True, True, True, False])
        first = pl.col("^(source|line|chapter)$").sort_by("row", "word").first()
        # A short form says little of its type, so a rarer name that is one of a firm or a place has the say.
        entries = names.group_by("thing", maintain_order=True).agg(
            pl.col("word").first(),
            pl.col("type").sort_by(is_chinese, "standing", is_name, descending=True, maintain_order=True).first(),
            pl.col("count").sum(),
            first,
            pl.col("definition").drop_nulls().first(),
            pl.col("confidence").max(),
            names="word",
            uses=pl.min_horizontal("uses", "count").sum(),
        )
        return entries.sort(SCORE, "word", descending=[True, False]).drop("thing", "uses")

    def aliases(self) -> Aliases:
        linked = self.table().filter(pl.col("names").list.len() > 1)
        return {word: tuple(names) for word, names in linked["word", "names"].rows()}

    def _names(self) -> pl.DataFrame:
        """Those that are listed, defined or linked, with their figures."""
        stated = pl.col("word").is_in([*self.definitions, *(name for link in self.things.links for name in link[:2])])
        figures = self.terms.select("word", "type", "confidence", "uses", standing=1 + pl.col("word").is_in(self.typed))
        names = self.mentions.table.join(figures, "word", "left").with_columns(pl.col("standing").fill_null(0))
        names = names.filter((pl.col("standing") > 0) | stated)
        if len(untyped := names["type"].is_null().arg_true()):
            names = names.with_columns(names["type"].scatter(untyped, types_by_spelling(names["word"].gather(untyped))))
        is_defined = (
            pl.col("word").is_in(list(self.definitions)) & (pl.col("standing") == 0) & (pl.col("type") == "person")
        )
        return names.with_columns(
            confidence=pl.max_horizontal("confidence", stated * _STATED_CONFIDENCE),
            type=pl.when(is_defined).then(pl.lit("term")).otherwise("type"),
        )


def things_in(
    scan: Scan | PostScan, runner: Runner, contents: Contents, about: Collection[str] | None = None
) -> Things:
    return Glossary.of(scan, runner, contents.terms, about, is_listed=False).things if contents.terms else Things()


def links_in(job: Job, sources: Sequence[Source], pool: Pool) -> Callable[[str], list[Link]]:
    return Glossary.of_input(job, sources, pool).links_of


def _statements(lines: Lines, shared: Shared[frozenset[str]], about: Collection[str] | None) -> list[Statement]:
    return statements_in(lines, shared.get(), about)


def _names_in(statements: Iterable[Statement]) -> list[str]:
    return [name for each in statements for name in (each.name, each.other) if len(name) > 1]


def _in_one_case(statements: list[Statement], terms: Iterable[str], excluded: Iterable[str]) -> list[Statement]:
    """Each name is spelled as the list of terms has it, or else as it first came."""
    spellings, barred = {fold_case(word): word for word in terms}, set(map(fold_case, excluded))

    def spelled(name: str) -> str:
        return spellings.setdefault(fold_case(name), name)

    named = (each for each in statements if fold_case(each.name) not in barred and re.search(r"\w", each.name))
    return [each._replace(name=spelled(each.name), other=spelled(each.other)) for each in named]


def _parted(same_as: dict[str, str], counts: dict[str, int]) -> set[str]:
    """Of two names that a review joins, the rarer loses its other links, since those were what was wrong."""
    return {min(pair, key=lambda name: counts.get(name, 0)) for pair in same_as.items()}


def _of_people(statements: list[Statement], cast: set[str]) -> Iterable[Statement]:
    """字 and 号 mean other things too, after what is no person."""
    return (
        each
        for each in statements
        if each.kind not in ("style name", "nickname") or {each.name, each.other} & cast or "姓" in each.sentence
    )


def _frequencies(names: list[str]) -> dict[str, int]:
    """Of pairs of characters, and of common nouns. The dictionary's longer names, such as 证监会, are of one thing."""
    entries = general_entries(pl.Series(names, dtype=pl.String)).drop_nulls()
    is_common = (pl.col("word").str.len_chars() == 2) | (pl.col("tag") == "n")
    return dict(entries.filter(is_common)["word", "frequency"].rows())


def _kin(terms: pl.DataFrame, names: list[str]) -> dict[str, int]:
    """How many terms end with each name."""
    lines = terms.filter(pl.col("uses") > 1)["word"] + "\n"
    endings = (
        lines.str.extract_many([f"{name}\n" for name in set(names)] or ["\n\n"], overlapping=True)
        .explode()
        .drop_nulls()
    )
    return dict(endings.str.strip_chars_end().value_counts().rows())


def _alone(name: str, names: list[str], counts: dict[str, int]) -> int:
    """Its occurrences outside the longer names of the same thing."""
    longer = (each for each in names if name in each and each != name and not name.isascii())
    return max(0, counts.get(name, 0) - sum(each.count(name) * _alone(each, names, counts) for each in longer))

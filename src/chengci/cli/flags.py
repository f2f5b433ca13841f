"""Command-line flags, built from the options' declarations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from chengci import options
from chengci.options import FILES, PAIR, SWITCH, Option, declared, flag

#: The sections of `--help` that follow a command's own options.
_SECTIONS: dict[str, tuple[type, ...]] = {
    "Dates": (options.TimeOptions,),
    "Lexicon": (options.MethodOptions, options.ThresholdOptions),
    "Input": (options.ReadOptions,),
    "Resources": (options.RunOptions,),
}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = {each.name for each in self.params}
        section_of = {
            name: title
            for title, groups in _SECTIONS.items()
            for group in groups
            if names >= declared(group).keys()
            for name in declared(group)
        }
        flags = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for title in ("Options", *_SECTIONS):
            members = [each for each in flags if section_of.get(each.name or "", "Options") == title]
            if records := [record for each in members if (record := each.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)


def flags_of(group: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for name, option in reversed(declared(group).items()):
            function = _flag(name, option)(function)
        return click.option("-q", "--quiet", is_flag=True, help="Say only what went wrong.")(function)

    return decorate


def _flag(name: str, option: Option) -> Any:
    """Values stay text here: the functions check them, for Python callers too."""
    kind = option.kind
    if kind is SWITCH:
        names = flag(name) if option.default is False else f"{flag(name)}/{flag('no_' + name)}"
        return click.option(names, is_flag=True, default=None, help=option.help)
    return click.option(
        *(["-o"] if name == "output" else []),
        flag(name),
        metavar=kind.placeholder,
        multiple=kind.repeats,
        nargs=2 if kind is PAIR else 1,
        type=click.Path(path_type=Path, readable=False) if kind is FILES else str,
        help=option.help + (f" Default: {option.default}." if option.default else ""),
    )

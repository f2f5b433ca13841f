"""A class of options becomes a function's keywords, for `help()`, notebooks and type checkers alike."""

import inspect
import re
from collections.abc import Callable
from functools import cache
from inspect import Parameter
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, Union, cast, get_args, get_origin

from chengci.options.declaration import Options, declared

P = ParamSpec("P")
A = TypeVar("A")
R = TypeVar("R")


def keywords_of(
    group: Callable[P, Options],
) -> Callable[[Callable[Concatenate[A, ...], R]], Callable[Concatenate[A, P], R]]:
    """Decorates a function whose last parameter stands for the options: they take its place, and end its docstring."""

    def decorate(function: Any) -> Any:
        options, signature = declared(cast(type[Options], group)), inspect.signature(function)
        leading = [each.replace(kind=Parameter.POSITIONAL_ONLY) for each in signature.parameters.values()][:-1]
        keywords = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.annotation)
            for name, each in options.items()
        ]
        function.__signature__ = signature.replace(parameters=leading + keywords)
        function.__annotations__ = {each.name: each.annotation for each in leading + keywords}
        function.__annotations__["return"] = signature.return_annotation
        entries = (f"{_heading(each)}\n    {options[each.name].help}" for each in keywords)
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Parameters", "----------", *entries])
        return function

    return decorate


def _heading(keyword: Parameter) -> str:
    return f"{keyword.name} : {_type_name(keyword.annotation)}, default {keyword.default!r}"


@cache
def _type_name(annotation: Any) -> str:
    """
    >>> _type_name(Literal["a", "b"] | list[Parameter] | None)
    "'a' | 'b' | list[Parameter] | None"
    """
    if get_origin(annotation) is Literal:
        return " | ".join(map(repr, get_args(annotation)))
    if get_origin(annotation) is Union:
        return " | ".join(map(_type_name, get_args(annotation)))
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"[a-z_.]+[.]", "", text).replace("NoneType", "None")

"""Put the page together."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

import polars as pl

Json = dict[str, Any]

#: Formatted by `npx prettier --print-width 120`. They share one scope, and run in this order.
_SCRIPTS = (
    "elements state decisions names charts pictures lists calendar passages panel curves trends groups distribution"
)
_SCRIPTS += " review summary main"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(value: Any) -> str:
    """Users' text enters the page only as JSON in which `<` is escaped, and the script inserts it only as text.

    >>> print(encode({"rows": pl.DataFrame({"word": ["<b>", "甲"]}), "total": 2}))
    {"rows":{"word":["\\u003cb>","甲"]},"total":2}
    """
    if isinstance(value, dict):
        return "{" + ",".join(f"{encode(str(key))}:{encode(each)}" for key, each in value.items()) + "}"
    if isinstance(value, pl.DataFrame):
        text: str = value.select(pl.struct(pl.all().implode()).struct.json_encode()).item()
    else:
        text = _ENCODER.encode(value)
    return text.replace("<", "\\u003c")


def size_of(value: Any) -> int:
    return len(encode(value).encode(errors="replace"))


def render(content: Json, lang: str) -> bytes:
    def asset(name: str) -> str:
        return files("chengci.page").joinpath(name).read_text("utf-8")

    wording = json.loads(asset(f"wording/{lang}.json"))
    script = "\n".join(asset(f"script/{name}.js") for name in _SCRIPTS.split())
    page = Template(asset("page.html")).substitute(
        {f"say_{key}": text for key, text in wording.items()},
        lang="zh-CN" if lang == "zh" else "en",
        style=asset("style.css"),
        data=encode({**content, "wording": wording}),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")

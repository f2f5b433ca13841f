"""Put the page together."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

#: In the order in which they use each other.
_SCRIPTS = ("elements.js", "plots.js", "words.js", "contrast.js", "main.js")


def render(content: dict[str, Any], lang: str) -> str:
    """Users' text enters only as JSON in which `<` is escaped, and the script inserts it only as text."""

    def asset(name: str) -> str:
        return (files("chengci.page") / name).read_text("utf-8")

    wording = json.loads(asset("wording.json"))[lang]
    data = json.dumps({**content, "wording": wording}, ensure_ascii=False, separators=(",", ":"), default=str)
    script = "".join(map(asset, _SCRIPTS))
    return Template(asset("page.html")).substitute(
        {f"say_{key}": text for key, text in wording.items()},
        lang="zh-CN" if lang == "zh" else "en",
        style=asset("style.css"),
        data=data.replace("<", "\\u003c"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )

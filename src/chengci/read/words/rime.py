"""Rime's dictionaries: a YAML header, a line of three dots, and then entries with tabs between their columns."""

import re
from dataclasses import dataclass

from chengci.errors import ChengciError


@dataclass(frozen=True)
class Dictionary:
    words: list[str]
    #: The other dictionaries that it takes in, by their paths from Rime's folder.
    imports: list[str]


def read_rime(text: str, name: str) -> Dictionary | None:
    """None if the text is no Rime dictionary."""
    header, *body = re.split(r"(?m)^\.\.\.[ \t]*$", text, maxsplit=1)
    if not re.search(r"(?m)^name:", header) or not (body or re.search(r"(?m)^import_tables:", header)):
        return None
    import yaml

    try:
        settings = yaml.load(header.replace("\t", " "), yaml.BaseLoader)
        column = settings.get("columns", ["text"]).index("text")
        imports = [f"{table}.dict.yaml" for table in settings.get("import_tables", [])]
    except (yaml.YAMLError, AttributeError, ValueError, RecursionError) as error:
        raise ChengciError(f"cannot read the header of {name}: {str(error).splitlines()[0]}") from error
    rows = (line.split("\t") for line in "".join(body).split("\n") if not line.startswith("#"))
    return Dictionary([row[column] for row in rows if column < len(row)], imports)

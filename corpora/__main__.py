"""python -m corpora DATA [NAME...]: fetch public text at pinned versions, and convert it into the folder DATA."""

import argparse
import lzma
import sys
import tempfile
from pathlib import Path

from corpora.origins import FetchError
from corpora.sources import SOURCES, Source


def make(source: Source, target: Path) -> int:
    """Return the bytes of text written. The target appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=target.parent) as scratch:
        download, draft = Path(scratch, "download"), Path(scratch, "draft")
        download.mkdir()
        # The default preset would take minutes over the large files.
        with lzma.open(draft, "wb", preset=1) if target.suffix == ".xz" else draft.open("wb") as file:
            size = sum(file.write(piece.encode()) for piece in source.convert(source.origin.fetch(download)))
        if not size:
            raise FetchError("its files hold nothing in the expected format")
        draft.replace(target)
    return size


def _is_named(name: str, wanted: list[str]) -> bool:
    return not wanted or not {name, *name.split("/")}.isdisjoint(wanted)


def main() -> None:
    names = [source.name for source in SOURCES]
    listing = ", ".join(names)
    parser = argparse.ArgumentParser(prog="python -m corpora", description=__doc__, epilog=f"Sources: {listing}")
    parser.add_argument("data", type=Path, help="the folder to fill; a file that is already there is kept")
    parser.add_argument("names", nargs="*", help="sources (zx, gold/zx) or folders (gold); default: all")
    arguments = parser.parse_args()
    if unknown := [each for each in arguments.names if not any(_is_named(name, [each]) for name in names)]:
        parser.error(f"no such source: {', '.join(unknown)}. Choose from {listing}")

    sources = [source for source in SOURCES if _is_named(source.name, arguments.names)]
    failed = []
    for source in sources:
        if (target := arguments.data / source.target).exists():
            print(f"{source.name}: already there")
            continue
        print(f"{source.name}: fetching {source.origin}", end="", flush=True)
        try:
            print(f", {make(source, target):,} bytes of text")
        except (FetchError, OSError, ValueError, KeyError) as error:
            print(", failed", flush=True)
            print(error if isinstance(error, FetchError | OSError) else f"Cannot convert: {error}", file=sys.stderr)
            failed.append(source.name)
    if failed:
        sys.exit(f"Not fetched: {', '.join(failed)}")


if __name__ == "__main__":
    main()

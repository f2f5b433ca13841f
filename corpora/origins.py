"""Where raw files come from: a GitHub repository at a commit, or a source archive on PyPI."""

import os
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


class FetchError(Exception):
    pass


@dataclass(frozen=True)
class RawFile:
    name: str
    content: bytes

    @property
    def text(self) -> str:
        """Some authors saved their files in the Chinese code page of Windows."""
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError:
            return self.content.decode("gb18030")

    @property
    def lines(self) -> list[str]:
        return [line for line in re.split("[\r\n]+", self.text) if line.strip()]


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str
    #: Globs. Their files are read in this order.
    paths: list[str]

    def __str__(self) -> str:
        return f"{self.name} at {self.commit[:7]}"

    def fetch(self, folder: Path) -> Iterator[RawFile]:
        """Download only these paths of this one commit."""

        def git(*arguments: str) -> None:
            _run("git", "-C", str(folder), "-c", "core.autocrlf=false", "-c", "core.symlinks=false", *arguments)

        git("init", "--quiet")
        git("remote", "add", "origin", f"https://github.com/{self.name}")
        git("sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in self.paths))
        git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", self.commit)
        git("checkout", "--quiet", self.commit)
        for pattern in self.paths:
            names = [path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file()]
            if not names:
                raise FetchError(f"{self} has no {pattern}")
            for name in sorted(names, key=_numbers_by_value):
                yield RawFile(name, (folder / name).read_bytes())


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    sha256: str
    path: str

    def __str__(self) -> str:
        return f"{self.name} {self.version} on PyPI"

    def fetch(self, folder: Path) -> Iterator[RawFile]:
        requirements, stem = folder / "requirements.txt", f"{self.name}-{self.version}"
        requirements.write_text(f"{self.name}=={self.version} --hash=sha256:{self.sha256}", "utf-8")
        _run(sys.executable, "-m", "pip", "download", "--no-deps", "-r", str(requirements), "-d", str(folder))
        with tarfile.open(folder / f"{stem}.tar.gz") as archive:
            archive.extract(f"{stem}/{self.path}", folder, filter="data")
        yield RawFile(self.path, (folder / stem / self.path).read_bytes())


def _run(*command: str) -> None:
    # GitHub answers for a deleted repository by asking for a password.
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment)
    if done.returncode:
        raise FetchError(done.stderr.strip())


def _numbers_by_value(name: str) -> str:
    """Chapter 2 comes before chapter 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)

"""The text of docx, epub, html and pdf files."""

import re

from chengci.errors import ChengciError, import_extra

MIME_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "epub": "application/epub+zip",
    "html": "text/html",
    "pdf": "application/pdf",
}


def extract(data: bytes, format: str, name: str) -> str:
    kreuzberg = import_extra("kreuzberg", "documents", f"reading {name}")
    # Its cache would leave a copy of the user's text in the working folder.
    config = kreuzberg.ExtractionConfig(use_cache=False, disable_ocr=True, enable_quality_processing=False)
    try:
        text: str = kreuzberg.extract_bytes_sync(data, MIME_TYPES[format], config).content
    except (kreuzberg.KreuzbergError, OSError, RuntimeError, ValueError) as error:
        raise ChengciError(f"cannot read {name} as {format}: {str(error).splitlines()[0]}") from error
    # Emphasis and links come back as Markdown, whose marks would cut the words that they stand in.
    text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)", " ", text)
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return re.sub(r"\*+|~~|==|</?u>", "", text).replace("\r\n", "\n")

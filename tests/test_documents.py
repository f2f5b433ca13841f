"""Archives, pages and the files of word processors."""

import gzip
import struct
import zipfile
import zlib

import pytest
from inputs import LEARNED, POSTS, each, learned, rows, saved, tarred, zipped

from chengci import ChengciError
from chengci.read.sources.containers import zstd


def test_archives(tmp_path):
    archive = tarred({"./卷一/1.txt": LEARNED[:-1], "._1.txt": "垃圾", "a.jpg": "图片"})
    for name, content in {
        "a.tar.gz": gzip.compress(archive),
        "a.tar": archive,
        "a.tar.zst": zstd.compress(archive),
    }.items():
        assert learned(saved(tmp_path, name, content)) == LEARNED


@pytest.mark.parametrize("has_unicode_field", [False, True])
def test_names_in_a_zip_from_windows(tmp_path, has_unicode_field):
    name, member = "第一回.txt", zipfile.ZipInfo("xxxxxx.txt")
    if has_unicode_field:
        field = struct.pack("<BL", 1, zlib.crc32(name.encode("gbk"))) + name.encode()
        member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    path = saved(tmp_path, "a.zip", zipped({member: LEARNED}).replace(b"xxxxxx.txt", name.encode("gbk")))
    assert rows(path)["source"][0] == f"{path}/{name}"


@pytest.mark.parametrize("encoding", ["shift_jis", "euc_jp"])
def test_japanese_encodings(tmp_path, encoding):
    text = "東京の大学で日本語を勉強しています。明日は友達と映画を見に行きます。\n"
    assert learned(saved(tmp_path, "a.txt", text.encode(encoding))) == text


def test_the_encoding_of_a_page_is_told_past_its_scripts(tmp_path):
    page = "<html><title>评论</title><script>" + "var a = 1;\n" * 300 + "</script>" + each("<p>{text}</p>")
    assert learned(saved(tmp_path, "a.html", page.encode("gbk"))) == LEARNED


def test_a_docx_has_its_ruby_text_boxes_and_changes_once(tmp_path):
    body = (
        "<p><r><ruby><rt><r><t>péi</t></r></rt><rubyBase><r><t>裴</t></r></rubyBase></ruby></r><ins><r><t>望舒</t></r></ins>"
        "<del><r><delText>删去</delText></r></del></p>"
        "<p><Choice><p><r><t>文本框</t></r></p></Choice><Fallback><p><r><t>文本框</t></r></p></Fallback></p>"
    )
    parts = {"[Content_Types].xml": "", "word/document.xml": f'<document xmlns="w"><body>{body}</body></document>'}
    assert learned(saved(tmp_path, "a.docx", zipped(parts))) == "裴望舒\n文本框\n"


def test_a_pdf_is_read_and_a_scan_says_so(tmp_path):
    from PIL import Image

    font = (
        "/Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0"
    )
    font += "/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]"
    drawing = f"BT/F 9 Tf 9 99 Td<{POSTS[0].encode('utf-16-be').hex()}>Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 999 200]/Contents 4 0 R/Resources<</Font<</F<<{font}>>>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    assert learned(saved(tmp_path, "a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>")) == POSTS[0] + "\n"
    Image.new("RGB", (9, 9)).save(tmp_path / "scan.pdf")
    with pytest.raises(ChengciError, match="is a scan"):
        learned(tmp_path / "scan.pdf")

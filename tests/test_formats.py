"""Each layout of a log, a chat or a text gives the same posts as plain text."""

import json
import logging

import pandas as pd
import polars as pl
import pytest
from inputs import LEARNED, LOG, PEOPLE, POSTS, TIMES, each, learned, read, rows, saved, telegram

from chengci.read.sources import decoding

RULE = "=" * 64
LOGS = {
    "qq.txt": "消息记录（此消息记录为文本格式，不支持重新导入）\n\n"
    + f"{RULE}\n消息分组:我的群聊\n{RULE}\n消息对象:读书会\n{RULE}\n\n"
    + "2024-05-01 7:00:00 系统消息(10000)\n某人加入本群。\n\n"
    + each("{time} 【管理员】{who}({account})\n{text}[图片]/捂脸\n"),
    "qq-mail.txt": each("{time:%Y/%m/%d %H:%M:%S} {who}<u{account}@example.org>\n{text}\n"),
    "qq-friends.txt": each("{time} {who}\n{text}\n"),
    "name-first.txt": each("{who} ({time}):\n{text}\n"),
    "wechat.txt": each("{who}\n{time:%Y年%m月%d日 %H:%M:%S}\n{text}\n"),
    "whatsapp.txt": each("[{time:%Y/%m/%d, %H:%M:%S}] {who}: {text}"),
    "wechat.csv": "Type,IsSender,CreateTime,StrContent,Remark,NickName,Sender\n"
    + each('1,0,{epoch},{text},,{who},wxid_{account}\n10000,0,{epoch},"你撤回了一条消息",,{who},wxid_{account}'),
    "wechat-dump.csv": "MsgSvrID,type_name,is_sender,sender,msg,CreateTime\n"
    + each("1,文本,0,{who},{text},{time}\n2,系统通知,0,{who},拍了拍我,{time}"),
    "wechat-names.csv": "消息ID,类型,发送人,时间,内容\n"
    + each("1,文本,{who},{time},{text}\n2,图片,{who},{time},一张图片"),
    "danmaku.xml": '<?xml version="1.0" encoding="UTF-8"?><i><chatid>1</chatid>'
    + each('<d p="{n}.5,1,25,16777215,{epoch}000,0,ab,9" user="{who}">{text}\x08</d>', "")
    + "</i>",
    "telegram.json": json.dumps(telegram(), indent=1, ensure_ascii=False),
    "account.json": json.dumps({"about": "导出", "chats": {"list": [telegram(), {"name": "空的", "messages": []}]}}),
    "cnki.txt": each(
        "SrcDatabase-来源库: 期刊\nAuthor-作者: {who};某人;\nSummary-摘要: {text}\nPubTime-发表时间: {time}\n"
    ),
    "refworks.txt": each("RT Journal Article\nA1 {who}\nAD 青崖大学\nT1 {text}\nYR 2024\nFD {time}\n"),
    "papers.ris": each("TY  - JOUR\nAU  - {who}\nTI  - {text}\nDA  - {time}\nER  - \n"),
    "feed.xml": '<?xml version="1.0"?>\n<!DOCTYPE rss SYSTEM "rss.dtd">\n<rss><channel><title>读书会</title>'
    + each("<item><author>{who}</author><pubDate>{time}</pubDate><description><![CDATA[{text}]]></description></item>")
    + "</channel></rss>",
    "attributes.xml": "<posts>" + each('<post time="{time}" author="{who}">{text}</post>') + "</posts>",
    "web.xls": "<html><body><table><tr><th>昵称<th>时间<th>内容" + each("<tr><td>{who}<td>{time}<td><b>{text}</b>"),
    "excel-2003.xls": '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>'
    + "<Row><Cell><Data>作者</Data></Cell><Cell><Data>时间</Data></Cell><Cell><Data>正文</Data></Cell></Row>"
    + each("<Row><Cell><Data>{who}</Data></Cell><Cell><Data>{time}</Data></Cell><Cell><Data>{text}</Data></Cell></Row>")
    + "</Table></Worksheet></Workbook>",
    "split.json": pd.DataFrame(LOG, columns=["text", "time", "author"]).astype(str).to_json(orient="split"),
    "rows.json": json.dumps([["text", "time", "author"], *LOG], default=str),
}
TEXTS = {
    "a.srt": each('{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{{\\an8}}<font face="黑体"><i>{text}</i></font>\n'),
    "srt.txt": each("{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n"),
    "a.vtt": "WEBVTT\n\n"
    + each(
        "NOTE 这是注释\n\n第{n}条\n00:{n:02}.000 --> 00:{n:02}.900 line:0\n<v {who}><00:00:01.100><c.red>{text}</c>\n"
    ),
    "a.ass": "[Script Info]\nTitle: 标题\nScriptType: v4.00+\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    + each(
        "Comment: 0,0:00:00.00,0:00:01.00,正文,,0,0,0,,注释\n"
        "Dialogue: 0,0:00:{n:02}.00,0:01:00.00,正文,{who},0,0,0,,{{\\fn黑体}}{text}"
    ),
    "a.ssa": "[Events]\nFormat: Marked, Start, End, Text\n" + each("Dialogue: Marked=0,0:00:00.00,0:00:01.00,{text}"),
    "copied.txt": each("{who}({account})  8:00:{n:02}\n{text}\n"),
    "a.lrc": "[ti:歌名]\n" + each("[00:{n:02}.10]{text}"),
    "form.html": "<title>标题</title><form><script>脚本</script>" + each("<div><p>{text}</div>") + "</form>",
    "after-the-end.html": "<html><body></body></html>" + each("{text}<br>"),
    "ruby.html": "".join(f"<p><ruby>{post[0]}<rp>(</rp><rt>yīn</rt><rp>)</rp></ruby>{post[1:]}</p>" for post in POSTS),
    "book.xml": "<book><chapter>"
    + "".join(f"<p>{post[:3]}<hi>{post[3]}</hi>{post[4:]}</p>" for post in POSTS)
    + "</chapter></book>",
    "no-root.xml": each("<doc>\n<url>http://example.com/?a={n}&b=1</url>\n<content>{text}</content>\n</doc>"),
    "spaced.txt": "\n".join(map(" ".join, POSTS)),
    "spaced.csv": "text\n" + "\n".join(map(" ".join, POSTS)),
    "marks.md": "".join(
        f"{post[0]}**{post[1:3]}**[{post[3]}](a_(b).md)`{post[4]}`*{post[5]}*{post[6:]}\n" for post in POSTS
    ),
    "tags.csv": "内容,详细内容\n" + each("咨询,{text}"),
    "cut-copy.csv": "content,content_cut\n" + "\n".join(f"{post},{' '.join(post[:-2])}" for post in POSTS),
    "beside-its-post.csv": "微博正文,评论内容\n" + each("这是被评论的那一条微博，每一行都有。,{text}"),
    "turns.jsonl": each(
        '{{"messages": [{{"role": "system", "content": "你是助手。"}}, {{"role": "user", "content": "{text}"}}]}}'
    ),
    "nested.json": json.dumps({"data": [{"id": 1, "paragraphs": [{"id": "甲", "context": post}]} for post in POSTS]}),
    "by-ids.json": json.dumps(
        [{"mapping": {f"{at}a": {}, f"{at}b": {"message": {"content": {"parts": [POSTS[at]]}}}}} for at in range(24)]
    ),
    "profile.jsonl": each('{{"text": "{text}", "user": {{"description": "第{n}个人的简介，写得很长。"}}}}'),
}
SAVINGS = {
    "utf-8": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gbk": lambda text: text.encode("gb18030"),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("name", LOGS | TEXTS)
def test_each_layout_gives_the_same_posts(tmp_path, name):
    for saving, encode in SAVINGS.items():
        assert learned(saved(tmp_path, name, encode((LOGS | TEXTS)[name]))) == LEARNED, saving
    assert learned(tmp_path) == LEARNED


@pytest.mark.parametrize("name", LOGS)
def test_a_log_has_its_times_and_authors(tmp_path, monkeypatch, name):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1500)
    found = rows(saved(tmp_path, name, LOGS[name]), time="yes", by=("author",))
    assert found.select("time", pl.col("by0").cast(str)).rows() == list(zip(TIMES, PEOPLE, strict=True))


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.md", "| 编号 | 内容 |\n|---|---|\n" + each("| {n} | 第{n}项 |") * 3 + LEARNED),
        ("contents.txt", each("第{n}回\t题目\t{n}") * 3 + LEARNED),
        ("table-first.txt", "编号\t内容\n" + each("{n}\t第{n}项") * 3 + LEARNED),
        ("stamped.txt", each("{time} {text}")),
        ("stamped-titles.txt", each("{time} 题目{n}：{text}")),
    ],
    ids=lambda value: value[:16],
)
def test_prose_is_not_taken_for_a_table_or_a_chat(tmp_path, name, text):
    assert learned(saved(tmp_path, name, text), unwrap=False) == text


FIGURED = "".join(f"{at % 2}\t{post}\n" for at, post in enumerate(POSTS))
DATED = [{"text": text, "time": str(time)} for text, time, _ in LOG]
LAYOUTS = {
    "labels.txt": each("{who}\t{text}"),
    "figures.txt": FIGURED,
    "meeting.txt": each("{who}({time}): {text}\n"),
    "named_as_a_user.csv": "用户评论,类别\n" + each("{text},{who}"),
    "beside_a_profile.csv": "用户反馈,用户简介\n" + each("{text},第{n}位住在海边的人，喜欢看灯塔。"),
    "beside_a_firm.csv": "公司名称,职位描述\n" + each("第{n}北岸灯塔文化传播有限公司,{text}"),
    "questionnaire.csv": "序号,提交答卷时间,1、您有什么建议？请写在下面。\n" + each("{n},{time},{text}"),
    "by_id.json": json.dumps(dict(enumerate(POSTS))),
    "characters.jsonl": "\n".join(json.dumps({"tokens": list(post)}) for post in POSTS),
    "pages.jsonl": "\n".join(json.dumps({"msg": "获取成功", "data": DATED[at : at + 8]}) for at in (0, 8, 16)),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_only_the_text_is_read_of_tables_without_its_usual_name(tmp_path, name):
    assert learned(saved(tmp_path, name, LAYOUTS[name])) == LEARNED


@pytest.mark.parametrize("prose", [POSTS[0], "\t" + POSTS[0]], ids=["flush", "indented"])
def test_one_line_of_prose_keeps_a_txt_from_being_a_table(tmp_path, prose):
    assert learned(saved(tmp_path, "a.txt", FIGURED + prose)) == FIGURED + prose.lstrip() + "\n"


def test_rolling_captions_are_read_once(tmp_path):
    timing = "00:00:01.000 --> 00:00:02.000 align:start position:0%"
    cues = (
        f"{timing}\n{last}\n{post[0]}<00:00:01.500><c>{post[1:]}</c>\n\n{timing}\n{post}\n \n\n"
        for last, post in zip([" ", *POSTS], POSTS, strict=False)
    )
    assert learned(saved(tmp_path, "a.vtt", "WEBVTT\n\n" + "".join(cues)), dedupe=False) == LEARNED


def test_an_article_is_not_lost_to_its_dated_comments(tmp_path):
    articles = "\n".join(json.dumps({"content": post, "comments": DATED[:2]}) for post in POSTS[2:])
    assert all(post in learned(saved(tmp_path, "a.jsonl", articles)) for post in POSTS[2:5])


def test_subtitles_leave_the_root_logger_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    for name in ("a.ass", "a.srt", "a.vtt"):
        read(saved(tmp_path, name, TEXTS[name]))
    assert not logging.root.handlers

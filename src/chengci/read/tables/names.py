"""What the name of a column says about it. Every pattern is matched against the `plain` name."""

import re
import unicodedata
from functools import lru_cache

TEXT = re.compile(
    r"(微博|评论|弹幕|笔记|文章|帖子|评价|新闻|留言|回答|回复|消息|聊天|详细)?(中文)?(正文|内容|內容|文本|全文)"
    r"|评论|評論|评价|弹幕|短评|留言|句子|(comment|review|post|full|raw|str|msg)?(text|content|body)s?|desc|description"
    r"|(comment|review|sentence|message|conversation)s?|msg"
)
#: Parts of one post, which are read beside its text however short they are.
PART = re.compile(
    r"(question|answer|ask|query|prompt|response|completion|reply|instruction|input|output|chosen|rejected|context"
    r"|title|summary|abstract|sentence|text)s?[12ab]?|问题?|問題?|提问|回?答|答案|[回答]复|.{0,7}(标题|標題|题名|摘要)"
    r"|keyword关键词|篇名|追评(内容)?"
)
#: These may hold sentences, but of another post or of a profile.
ASIDE = re.compile(
    r"^(源|父|被(回复|评论|转发)|原微博|parent|retweet|quoted)|remark|address|地址|^sign(ature)?$|bio$|签名|认证"
    r"|(个人|用户|作者|user|author).*(简介|介绍|描述|desc|intro)"
)
#: Names, places and links. `用户评论` and `source` show that such a name may also stand over the text.
LABEL = re.compile(
    r"id$|name$|url|link|author|user|nick|avatar|location|city|source|sender|^from|昵称|暱稱|姓名|用户|账号|作者|发[布送言]人"
    r"|[评论发送布]{2}者|链接|属地|城市|位置|来源|时间|日期|工具|(单位|公司|企业|机构|店铺)(名称)?$|" + ASIDE.pattern
)
#: Best first. Crawl times such as `last_modify_ts` are left out on purpose.
TIMES = [
    re.compile("完整日期"),
    re.compile(
        "(微博|评论|笔记|弹幕)?(发[布送表帖文]|评[论价]|留言|提交|创建)(时间|日期)|creat(ed?|ion)(at|time|datetime|date)"
    ),
    re.compile("(publish|pub|post|comment|send)(ed)?(at|time|date)|时间|時間|time|datetime|timestamp|ctime"),
    re.compile("日期|date|day"),
]
CLOCK = re.compile(".*(时间|時間|时刻|time)")
NEVER_TIME = re.compile("^源|modif|updat|crawl|birth|regist|抓取|爬取|采集|更新|生日|出生|注册")

_PERSON = "(用户|用戶|作者|博主|评论用户|(评论|发送|发布|发言|留言)[者人]|user|author|sender|from|speaker)"
AUTHOR_IDS = [re.compile(rf"{_PERSON}\.?(u?id|账号)|uid|wxid|midhash")]
AUTHOR_NAMES = [
    re.compile(
        rf"author|{_PERSON}\.?(昵称|暱稱|姓名|名称?|(screen|nick|user|display)?name)|(screen|nick|u)name|nick|昵称|暱稱"
    ),
    re.compile(_PERSON),
]

#: A WeChat export is known by one of these, and only its rows of type 1, or of these types, are what people wrote.
WECHAT = re.compile("strcontent|issend(er)?|talker(id)?|msgsvrid|消息id")
MESSAGE_TYPE = re.compile("(msg|local)?type(name)?|(消息)?类型")
WRITTEN_TYPES = ["文本", "文本消息", "文字", "text"]


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column name without the case, width, spaces and underscores in which spellings differ."""
    return re.sub(r"[\s_\-\ufeff\"]+", "", unicodedata.normalize("NFKC", name)).casefold()


@lru_cache(maxsize=4096)
def holds_text(key: str) -> bool:
    """Of the keys of an object in a list, those that hold what was said."""
    is_turn = key in ("value", "parts", "utterance", "human", "assistant")
    return is_turn or is_text_name(key) or PART.fullmatch(plain(key)) is not None


def is_text_name(cell: str) -> bool:
    return len(cell) < 100 and TEXT.fullmatch(plain(cell)) is not None

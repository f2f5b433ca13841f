"""Social-media noise, which becomes a boundary so that its two sides are never glued."""

import polars as pl

_NAME = r"[0-9A-Za-z_\-·\u{3040}-\u{30ff}\u{3400}-\u{9fff}]+"
_LINK_CHARACTER = r"[!#-;=?-~]"
_NOISE = [
    r"<[/!]?[A-Za-z\-][^<>]*>",
    r"&#?[0-9A-Za-z]+;",
    rf"(?:[Hh]ttps?://|www\.){_LINK_CHARACTER}+",
    rf"(?:回[复覆] ?)?(?://)?[@＠]{_NAME}(?:\.[a-z]+)*(?: ?[:：])?",
    # Emoticons such as [doge], [哭惹R] and [热词系列_知识增加], and the [话题] after a topic.
    r"\[(?:[^\[\] ，。]{1,8}|[^\[\] ，。_]+_[^\[\] ，。]+)\]",
    r"[#＃]",
    r"O?网页链接|展开全文c?|收起全文d?|\.\.\. ?(?:<[^<>]*>)?全文|转发微博|轉發微博|查看图片|图片评论",
    r"[\u{2600}-\u{27bf}\u{2b00}-\u{2bff}\u{e000}-\u{f8ff}\u{fe0f}\u{1f000}-\u{1faff}]",
]
_VIDEO_ENDINGS = "的(?:微博|秒拍)(?:视频|直播)"


def remove_noise(posts: pl.Series) -> pl.Series:
    """
    >>> remove_noise(pl.Series(["回复@小明:真好[doge]看#晚霞#"]))[0]
    ' 真好 看 晚霞 '
    """
    # This pattern could start at almost any character, so it runs only where it must.
    videos = posts.str.contains(_VIDEO_ENDINGS).arg_true()
    if len(videos):
        posts = posts.clone().scatter(videos, posts.gather(videos).str.replace_all(_NAME + _VIDEO_ENDINGS, " "))
    return posts.str.replace_all("|".join(_NOISE), " ")

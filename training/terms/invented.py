"""Invented names and titles, of the kinds that the public lists lack: firms, buildings, posts, subjects."""

import random
import re
from collections.abc import Callable
from itertools import product
from pathlib import Path

from training.terms import lists
from training.terms.labelled import candidate_labels

_FIRMS = "公司 有限公司 股份有限公司 有限责任公司 集团 集团有限公司 集团公司 分公司 研究院 协会 厂".split()
_TRADES = "科技 实业 投资 电子 药业 化工 机械 证券 地产 能源 传媒 食品 建设 汽车 电气 控股 网络 物流 置业".split()
_OFFICES = (
    "人民法院 中级人民法院 人民检察院 人民政府 公安局 财政局 教育局 人民医院 中心医院 大学 师范大学 理工大学 学院 "
    "职业技术学院 第一中学 小学 银行 农村商业银行 电视台 日报社 委 政协 支队 派出所 商会 队 俱乐部 会计师事务所"
).split()
_SITES = list("府府苑馆阁庵庄寨洞楼宫殿港镇城河")
_SITES += "广场 大厦 公园 花园 大酒店 景区 路 大道 街 小区 机场 大桥 博物馆 体育馆 工业园 山庄 湖 山 寺 岛 湾".split()
_BODIES = "局 处 科 部 所 院 厂 中心 协会 学会 研究所 委员会 事务所 分行 支行 办事处".split()
_DEGREES = "学士 硕士 博士 硕士学位 博士学位 专业".split()
_PEOPLES = [
    name + "族" for name in "汉 满 回 藏 苗 彝 壮 侗 瑶 白 傣 黎 畲 羌 土家 蒙古 朝鲜 维吾尔 哈萨克 布依".split()
]
POSTS = "经理 总监 主任 主管 部长 处长 科长 局长 院长 所长 书记 主席 委员 秘书 助理 顾问 工程师 专员 总裁".split()
POSTS += "董事长 董事 监事 会长 理事 行长 厂长 校长 教授 研究员 会计师".split()
_RANKS = "副 总 副总 常务副 执行 高级 首席 名誉 独立 代理".split()
_DUTIES = "财务 技术 销售 市场 人事 项目 产品 运营 研发 生产 行政 党委 工会 办公室 董事会 监事会 委员会 业务部".split()
_DOUBLE_SURNAMES = "欧阳 司马 上官 诸葛 慕容 东方 皇甫 令狐 夏侯 南宫 公孙 宇文".split()
_FULL_NAME = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蔡蒋沈][^老小大]\\w(?<![姐爷人氏公])"
)
_BEFORE_NAMES = "任 任 现任 担任 在 到 据 对 从 和 与 是 于 由 向 见 把".split()
_AFTER_NAMES = "中 内 里 等 的 一 说 道 和 在 也 是 表示".split()
_EACH = 6000


def invented(data: Path, rng: random.Random) -> dict[str, list[str]]:
    """By kind. Phrases are made of the same names, so that a name inside a string does not make it one."""
    places, villages = lists.divisions(data), lists.thuocl(data)["diming"]
    foreign, people = lists.transliterations(), lists.thuocl(data)["lishimingren"]

    labels = candidate_labels()
    modern = [name for name, label in labels.items() if label == "person" and re.fullmatch(_FULL_NAME, name)]

    def many(make: Callable[[], str]) -> list[str]:
        return [make() for _ in range(_EACH)]

    def brand() -> str:
        """The names of villages are made of the same characters as those of firms."""
        return rng.choice(["", "", "中国", rng.choice(places)[:3], rng.choice(places)[:2]]) + rng.choice(villages)[:2]

    def firm() -> str:
        trade = rng.choice(_TRADES)
        return brand() + rng.choice([trade, trade + rng.choice(_FIRMS), trade + rng.choice(_FIRMS), "集团"])

    def full_name() -> str:
        surname = rng.choice(_DOUBLE_SURNAMES) if rng.random() < 0.1 else rng.choice(modern)[0]
        return surname + (rng.choice(modern)[1] + rng.choice(modern)[2])[rng.random() < 0.2 :]

    def phrase() -> str:
        first = rng.choice([rng.choice(people), rng.choice(POSTS), rng.choice(places) + rng.choice(POSTS)])
        name = rng.choice([rng.choice(places), firm(), full_name()])
        before, after = rng.choice(_BEFORE_NAMES), rng.choice(_AFTER_NAMES)
        return rng.choice([first + rng.choice(people), before + name, before + name, name + after])

    def tail_and_post() -> str:
        """The end of one name and the title that follows it, as in 有限公司总经理 and 研究所所长."""
        body = rng.choice([*_BODIES, *_FIRMS, rng.choice(_TRADES) + rng.choice(_FIRMS), rng.choice(_OFFICES)])
        head = rng.choice(["", "副"]) + body[-1] + "长"
        return body + rng.choice([head, "".join(rng.choice(posts)), "".join(rng.choice(posts)), rng.choice(POSTS)])

    common = [word for word, (count, _) in lists.jieba_entries().items() if count > 10 and len(word) > 2]
    subjects = [word for word in common if word.endswith("学") and word[-2] not in "大中小同上入升留开放辍教"]
    posts = [*product(_DUTIES, ["", "", *_RANKS[:3]], POSTS), *list(product(_RANKS, POSTS)) * 4]
    return {
        "person": many(lambda: "·".join(rng.sample(foreign, 2))) + many(full_name) + many(full_name),
        "place": many(lambda: brand() + rng.choice(_SITES)),
        "organization": many(firm) + many(lambda: rng.choice(places) + rng.choice(_OFFICES)),
        "role": ["".join(post) for post in posts],
        "term": [*subjects, *_PEOPLES, *map("".join, product(["", *rng.sample(subjects, 20)], _DEGREES))],
        "phrase": many(phrase) + many(phrase),
        "piece": many(tail_and_post),
    }

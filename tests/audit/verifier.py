"""A second verifier of record 2, by docs/record.md. It must import nothing of the product's.

It follows one thread that ends in a checkpoint, and raises AssertionError at the first fault. Of the anchors
it resolves `↓N` on the text, and checks only the cited replies of the rest.
"""

import re
import unicodedata
from base64 import b64decode, b64encode
from hashlib import sha1, sha256
from itertools import count
from pathlib import Path
from string import ascii_letters
from struct import unpack

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from passlib.hash import des_crypt

PAGE = (Path(__file__).parents[2] / "docs" / "record.md").read_text(encoding="utf-8")
PHRASES = re.findall(r"(?m)^\| `(\w+)` \| `([\w{}]+)`( \(usual.*?\))? \| `(.*)` \|$", PAGE)
RULINGS = ("read_as", "voided", "muted", "picked", "closed")
P = {}
for _line in "\n".join(re.findall(r"(?s)```patterns\n(.*?)\n```", PAGE)).split("\n"):
    _name, _pattern = _line.split(maxsplit=1)
    P[_name] = re.sub(r"<([A-Z][A-Z0-9]*)>", lambda named: P[named[1]], _pattern)


def spaced(text):
    same = str.maketrans("\u301c\u2212\u2016\u2015\u2014", "~-∥--")
    return " ".join(unicodedata.normalize("NFKC", text).translate(same).split())


def fold(text):
    return spaced(text).replace(" ", "")


def hashed(purpose, *fields):
    return sha256("\n".join([f"gm-assist/{purpose}", *map(str, fields)]).encode()).digest()


def letters(numbers):
    return "".join(ascii_letters[number % 52] for number in numbers)


def spelt(digest):
    digits = f"{int.from_bytes(digest[16:]) % 10_000:04}"
    return digits[:2] + letters(digest[:16]) + digits[2:]


def trip(key, length):
    if length == 10:
        return des_crypt.using(salt=key[1:3]).hash(key[:8])[-10:]
    return b64encode(sha1(key.encode()).digest()).decode()[:12].replace("+", ".")


def stream(purpose, *fields):
    return (word for n in count() for word in unpack(">8I", hashed(f"1/{purpose}", *fields, n)))


def below(words, bound):
    return next(word for word in words if word < 2**32 - 2**32 % bound) % bound


def stamp(post):
    return "".join(re.search(r"(\d{4}/\d\d/\d\d)\D+([\d:.]+)", post.date).groups())


def options(text, before):
    found = re.findall(P["OPTION"], text)
    return [f"{mark}={label}" for mark, label in found if found[0][0] in (str(before + 1), chr(65 + before))]


def game_ask(line, below_it):
    subject = re.search("【([^【】]+)】", line)
    if not (subject and (anchor := re.compile(P["ANCHOR"]).search(line, subject.end()))):
        return None
    rest = f"{line[subject.end() : anchor.start()]} {line[anchor.end() :]}"
    listed = options(rest, 0)
    rates = [] if listed else re.findall(P["RATE"], rest)
    while not rates and below_it and (more := options(below_it[0], len(listed))):
        listed += more
        del below_it[0]
    return [
        "ask",
        subject[1],
        anchor[0],
        "choice" if listed else "roll",
        ",".join(rates),
        1,
        100,
        "",
        "",
        *listed,
    ]


def own_ask(line):
    if not (found := re.match(f"※ ?安価 ?【([^【】]+)】 ?({P['ANCHOR']}) ?(.*)", line)):
        return None
    subject, anchor, rest = found.groups()
    kind, rate, bounds, dice, listed = "roll", "", (1, 100), "", []
    if rest.startswith("自由"):
        kind = "text"
    elif rest.startswith("ダイス"):
        dice = re.search(P["TERM"], rest)[1]
    elif rest.startswith("成功率"):
        rate = re.search(P["RATE"], rest)[1]
    elif rest.startswith("数字"):
        kind, bounds = "number", re.search(r"(\d+)~(\d+)", rest).groups()
    elif rest.startswith("選択"):
        kind, listed = "choice", [f"{mark}=" for mark in rest.split()[1].split("/")]
    elif listed := options(rest, 0):
        kind = "choice"
    default = "".join(re.findall(f"無効なら{P['QUOTE']}", rest))
    return ["own", subject, anchor, kind, rate, *bounds, default, dice, *listed]


def workings(text, on_result):
    for found in re.finditer(P["WORKING"], text):
        if found["row"]:
            yield ["row", found["secret"], found["added"], found["rows"] or "10", found["row"]]
        elif found["faces"]:
            yield from (["die", found["sides"], face] for face in found["faces"].split(","))
        elif found["rate"] or on_result:
            yield ["sum", *(found[name] or "" for name in ("sum", "sign", "rate", "verdict"))]


class Settle(list):
    """With what is not signed."""

    cited = ruled = ()


def result(line):
    bare = re.sub(P["QUOTE"], "「」", line)
    if not ((mark := re.search(P["MARK"], bare)) and re.search(P["CITE"], bare)):
        return []
    cites, tally, quotes = [], [], []
    for found in re.finditer(f"{P['CITE']}(?:{P['QUOTE']})?|{P['QUOTE']}(?: ?({P['N']})票)?", line):
        _, number, touching, quote, votes = found.groups("")
        (cites if number else tally if votes else quotes).append(
            (int(number), touching) if number else (quote, votes)
        )
    rest = re.sub(P["CITE"], " ", bare.replace(mark[0], ""))
    shown = (f["added"] or f["v"] or f["s"] or f["c"] for f in re.finditer(P["WORKING"], rest))
    value = quotes[0][0] if quotes else next(filter(None, shown), "、".join(said for _, said in cites))
    value = "100" if value == "00" and not quotes else value
    counted = int("".join(re.findall(r"計(\d+)件", rest)) or sum(int(n) for _, n in tally) or len(cites))
    name = "".join(re.findall(f"{P['TERM']} ?(?:>>|レス|前々*スレ)", bare)[:1])
    comma = "".join(re.findall(r"\+コンマ(\d+)", rest))
    settle = Settle(["settle", name, value, counted, fold(mark[1] or ""), fold(mark[2]), comma])
    settle += [said or value * (counted == 1 and not tally) for _, said in cites] + list(map("=".join, tally))
    settle.cited = [number for number, _ in cites]
    return [settle, *workings(rest, on_result=True)]


def note(line):
    names = (name for name in P if name.islower())
    return next(([name, *m.groups("")] for name in names if (m := re.fullmatch(P[name], fold(line)))), None)


def read(body):
    """The public key of an opening is left at the end of its item, for `verify` to take."""
    lines = "\n".join(map(spaced, body.split("\n"))).replace("\n※▽", "").split("\n")
    has_own, items, rulings, rolled = any(map(own_ask, lines)), [], [], False
    while lines:
        line, new = lines.pop(0), []
        match note(line):
            case ["opening", *opening]:
                house, settings = "", []
            case ["house", house]:
                pass
            case ["setting", *pair]:
                settings.append("=".join(pair))
            case ["keys", public, *rest]:
                new = [["begin", *opening, house, *rest, *settings, public]]
            case [name, posts, *value] if name in RULINGS:
                for ends in (re.findall(r"\d+", span) for span in posts.split(",")):
                    rulings += [(n, name, "".join(value)) for n in range(int(ends[0]), int(ends[-1]) + 1)]
            case ["runoff", name, tied, key]:
                new = [["cancel", name, key, *re.findall(P["QUOTE"], tied)]]
            case [*item]:
                new = [item]
            case None if line.startswith("※"):
                new = list(filter(None, [own_ask(line)]))
            case None:
                new = result(line) or list(filter(None, [not has_own and game_ask(line, lines)]))
                picks = [["pick", pick] for pick in re.findall(P["PICK"], line)]
                new = new or [*(workings(line, on_result=False) if rolled else ()), *picks]
        for item in new:
            if item[0] == "settle":
                item.ruled = [number for number, *_ in rulings]
            if item[0] in ("settle", "cancel"):
                item += [f"{name}={value}" for _, name, value in rulings]
                rulings = []
            rolled = item[0] in ("settle", "reused") or (rolled and item[0] not in ("ask", "own"))
        items += new
    return items


def game_posts(posts, public, first, length):
    """Each, with the key that it is under."""
    keys, shown = [first], {}
    for post in posts:
        for key in re.findall(P["KEY"], fold(f"{post.name}|{post.mail}|{post.body}")):
            shown.setdefault(key, post.number)
            path = [key]
            while path[-1] not in keys and len(path) < 100:
                path.append(spelt(hashed("2/chain", public, path[-1])))
            if path[-1] == keys[-1]:
                keys += path[-2::-1]
                shown = dict.fromkeys(path, post.number) | shown
    found, number = [], len(keys) - 1
    while number:
        key, side = keys[number], spelt(hashed("2/side", public, keys[number]))
        under = {trip(key, length): key, trip(side, length): side}
        mine = (p for p in posts if p.trip in under and p.number <= shown.get(under[p.trip], shown[key]))
        post = next(mine, None)
        assert post, f"game post {number} is missing"
        found.append((post, under[post.trip]))
        number -= 1 + sum(int(item[1]) for item in read(post.body) if item[0] == "skip")
    return found[::-1]


def plain(post, ask):
    if not (found := re.fullmatch(P["PLAIN"], post.body.strip())) or ask[3] == "text":
        return None
    number = str(int(found[1])) if re.fullmatch(P["NUMBER"], found[1]) else None
    if ask[3] != "choice":
        return number if number and int(ask[5]) <= int(number) <= int(ask[6]) else None
    listed = (fold(option).split("=", 1) for option in ask[9:])
    return next((label for mark, label in listed if mark == number or label == fold(found[1])), None)


def check_replies(settle, ask, asked, replies):
    cited = [post for post in replies if post.number in settle.cited]
    assert len(cited) == len(settle.cited), "a cited reply is out of place"
    if len(cited) == settle[3]:
        digest = hashed("2/mark", *(field for post in cited for field in (stamp(post), post.id or "-")))
        assert letters([*digest[:3], cited[-1].number - asked.number]) == settle[5], "wrong mark"
    if place := re.fullmatch(r"↓(\d)", ask[2]):
        answers = [p for p in replies if plain(p, ask) and p.number not in settle.ruled]
        assert sum(p.number < cited[0].number for p in answers) < int(place[1]), "a reply was passed over"
        assert cited[0] not in answers or plain(cited[0], ask) == fold(settle[2]), "a reply was misread"


class Roll:
    def __init__(self, settle, rates, rules):
        self.key, self.value, self.comma, self.rates, self.rules = (
            settle[4],
            settle[2],
            settle[6],
            rates,
            rules,
        )
        self.words = stream("dice", self.key, fold(self.value), settle[5][:3])
        self.h = below(stream("hidden", self.key), 100) if rules["hidden"] == "digest" else int(self.key[:2])

    def working(self):
        h, v, chance = self.h, int(self.value), self.rules["chance"]
        if chance == "comma_doubles" and v % 100 % 11 == 0:
            return 1, f"コンマ{v % 100:02}ゾロ目→1"
        raw, start = {
            "trip": (h + v, f"{h}+{v}="),
            "trip_comma": (h + v + int(self.comma or 0), f"{h}+{v}+コンマ{self.comma}="),
            "seconds": (10 * v + h % 10, f"秒{v}×10+酉の末尾{h % 10}="),
            "comma_reversed": (v, "コンマ反転"),
            "board_dice": (v, "ダイス"),
        }.get(chance, (v, "コンマ"))
        total = raw % 100 or 100
        return total, f"{start}{raw}" + f"→{total}" * (raw != total)

    def due(self, item):
        if item[0] == "die":
            return ["die", item[1], str(1 + below(self.words, int(item[1])))]
        if item[0] == "row":
            secret = self.h if self.rules["pace"] == "classic" else int(self.key[-2:])
            row = (secret + int(self.value)) % int(item[3])
            self.rates = self.rates[row:] if len(self.rates) > 1 else self.rates
            return ["row", str(secret), self.value, item[3], str(row)]
        (total, working), rate = self.working(), self.rates[0]
        if not rate:
            return ["sum", working, "", "", ""]
        verdict = {1: "大成功", 100: "大失敗"}.get(total, "成功" if total <= int(rate) else "失敗")
        return ["sum", working, "≦" if total <= int(rate) else ">", rate, verdict]


def check_signature(public, covered, final, counter, signature):
    signed = hashed("2/checkpoint", public, covered, counter, int(bool(final)))
    try:
        Ed25519PublicKey.from_public_bytes(b64decode(f"{public}=")).verify(
            b64decode(f"{signature}=="), signed
        )
    except InvalidSignature:
        raise AssertionError("wrong signature") from None


def verify(posts):
    """The total of each percentile roll."""
    opening, begin = next((post, item) for post in posts for item in read(post.body) if item[0] == "begin")
    public, said = begin[-1], begin[4].split("/")
    rules = {rule: value for rule, value, usual, _ in PHRASES if usual}
    rules |= {rule: value for rule, value, _, phrase in PHRASES if fold(phrase) in said}
    ours = game_posts(posts, public, begin[6], len(opening.trip))
    covered, asks, hosts, totals, roll = "", {}, set(), [], None
    for post, key in ours:
        items = [item[:-1] if item[0] == "begin" else item for item in read(post.body)]
        forms = ("\t".join(fold(str(field)) for field in item) for item in items if item[0] != "checkpoint")
        covered = b64encode(hashed("2/post", covered, *forms)).decode().rstrip("=")
        for item in items:
            if item[0] in ("ask", "own"):
                name = item[1] * (item[0] == "own")
                assert name not in asks, "an ask was abandoned"
                asks[name] = item, post, key
            elif item[0] in ("settle", "cancel"):
                assert item[1] in asks, "nothing was open"
                (ask, asked, sealed), shown = asks.pop(item[1]), item[4 if item[0] == "settle" else 2]
                assert shown == sealed or (not shown and ask[3] != "roll"), "wrong key"
                if item[0] == "settle":
                    between = (
                        p for p in posts if asked.number < p.number < post.number and p.trip not in hosts
                    )
                    check_replies(item, ask, asked, [p for p in between if p not in dict(ours)])
                    roll = shown and Roll(item, ask[4].split(","), rules)
            elif item[0] in ("sum", "row", "die"):
                assert item == roll.due(item), "wrong working"
                totals += [roll.working()[0]] if item[0] == "sum" else []
            elif item[0] == "host" and item[1]:
                hosts.add(item[1])
            elif item[0] == "checkpoint":
                check_signature(public, covered, *item[1:4])
                covered = item[3]
    assert items[-1][0] == "checkpoint", "the thread does not end in a checkpoint"
    return totals

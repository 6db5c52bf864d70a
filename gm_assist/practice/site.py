"""The practice board's URLs: a request in, a response out."""

import math
import re
from dataclasses import dataclass, field
from email.utils import formatdate
from urllib.parse import parse_qsl

from gm_assist.boards.charset import encode
from gm_assist.boards.protocols import PROTOCOLS
from gm_assist.practice import pages
from gm_assist.practice.forum import BOARDS, Forum
from gm_assist.practice.gate import Gate
from gm_assist.practice.storage import DELETE_WORDS, NAMELESS, StoredThread


@dataclass(frozen=True, slots=True)
class Request:
    path: str
    headers: dict[str, str]  # by lower-case name
    form: bytes | None = None
    stale: bool = False  # answered from a cache
    ranges: bool = True  # whether a range is honoured

    def fields(self, encoding: str) -> dict[str, str]:
        pairs = parse_qsl((self.form or b"").decode("ascii", "replace"), True, encoding="latin-1")
        return {key: value.encode("latin-1", "replace").decode(encoding, "replace") for key, value in pairs}


@dataclass(frozen=True, slots=True)
class Response:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Site:
    forum: Forum
    consent: bool
    settings: bool
    gate: Gate = field(default_factory=Gate)

    def answer(self, request: Request) -> Response:
        board = BOARDS[self.forum.protocol]
        if self.forum.protocol == "dat":
            routes = {
                "/test/bbs.cgi": self._write,
                rf"/{board}/dat/(\d+)\.dat": self._dat,
                rf"/{board}/kako/\d{{1,4}}(?:/\d{{5}})?/(\d+)\.dat": self._dat,
                rf"/test/read\.cgi/{board}/(\d+)(?:/.*)?": self._page,
                f"/{board}/SETTING.TXT": self._settings,
            }
        else:
            routes = {
                rf"/bbs/write\.cgi/{board}/\w+/?": self._write,
                rf"/bbs/rawmode\.cgi/{board}/(\d+)(?:/.*)?": self._rawmode,
                rf"/bbs/read(?:_archive)?\.cgi/{board}/(\d+)(?:/.*)?": self._page,
                f"/bbs/api/setting.cgi/{board}/?": self._settings,
            }
        routes |= {f"/{board}/subject.txt": self._subjects, f"/|/{board}/": self._index}
        for pattern, route in (routes | {"/auth-code": self._auth_code}).items():
            if found := re.fullmatch(pattern, request.path):
                thread = self.forum.threads.get(found[1]) if found.groups() else None
                return route(request, thread.cached_copy() if thread and request.stale else thread)
        return Response(status=404)

    def text(self, text: str, kind: str = "html", **headers: str) -> Response:
        return self._bytes(encode(text, PROTOCOLS[self.forum.protocol].encoding), kind, 200, headers)

    def _bytes(self, body: bytes, kind: str, status: int, headers: dict[str, str]) -> Response:
        content_type = f"text/{kind}; charset={pages.CHARSETS[self.forum.protocol]}"
        return Response(body, status, {"Content-Type": content_type} | headers)

    def _dat(self, request: Request, thread: StoredThread | None) -> Response:
        if (
            not thread
            or (thread.dropped and not thread.archived)
            or thread.archived != ("/kako/" in request.path)
        ):
            return Response(status=404)
        headers, size = _freshness(request, thread), len(thread.data)
        if request.headers.get("if-modified-since") == headers["Last-Modified"]:
            return Response(status=304)
        wanted = re.fullmatch(r"bytes=([0-9]{1,12})-", request.headers.get("range", ""))
        if not (wanted and request.ranges):
            return self._bytes(bytes(thread.data), "plain", 200, headers)
        if (start := int(wanted[1])) >= size:
            return Response(status=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        return self._bytes(bytes(thread.data[start:]), "plain", 206, headers)

    def _rawmode(self, request: Request, thread: StoredThread | None) -> Response:
        if not thread or thread.archived or thread.dropped:
            return Response(headers={"ERROR": "STORAGE IN" if thread else "THREAD NOT FOUND"})
        wanted = request.path.partition(f"/{thread.address.key}/")[2] if request.ranges else ""
        first, last = 1, thread.count
        if found := re.fullmatch(r"l([0-9]{1,9})n?", wanted):
            first = last - int(found[1]) + 1
        elif wanted and (found := re.fullmatch(r"([0-9]{0,9})(-?)([0-9]{0,9})n?", wanted)):
            first = int(found[1] or 1)
            last = int(found[3] or last) if found[2] else first
        body = b"".join(map(thread.line, thread.between(first, last)))
        return self._bytes(body, "plain", 200, _freshness(request, thread))

    def _page(self, request: Request, thread: StoredThread | None) -> Response:
        if thread and thread.dropped and not thread.archived:
            return self.text(
                pages.page(self.forum.protocol, "html化待ちです…", "過去ログになるまでお待ちください。")
            )
        return self.text(pages.thread_page(thread)) if thread else Response(status=404)

    def _index(self, request: Request, thread: StoredThread | None) -> Response:
        return self.text(pages.index_page(self.forum.protocol, self._listed()))

    def _listed(self) -> list[StoredThread]:
        live = [thread for thread in self.forum.threads.values() if not (thread.archived or thread.dropped)]
        return sorted(live, key=lambda thread: thread.modified)[::-1]

    def _subjects(self, request: Request, thread: StoredThread | None) -> Response:
        if self.forum.protocol == "dat":
            return self.text(
                "".join(f"{t.address.key}.dat<>{t.title} ({t.count})\n" for t in self._listed()), "plain"
            )
        lines = [f"{t.address.key}.cgi,{t.title}({t.count})\n" for t in self._listed()]
        return self.text("".join(lines + lines[:1]), "plain")  # したらば repeats a line at the end

    def _settings(self, request: Request, thread: StoredThread | None) -> Response:
        if not self.settings:
            return Response(status=404)
        limits, protocol = self.forum.limits, self.forum.protocol
        stated: dict[str, object] = {
            "TITLE": "練習板",
            "NONAME_NAME": NAMELESS,
            "DELETE_NAME": DELETE_WORDS[protocol],
        }
        if protocol == "shitaraba":
            stated["THREAD_STOP"] = limits.posts
        elif self.forum.habits.eddist:
            del stated["DELETE_NAME"]
            stated |= {
                "TITLE_ORIG": stated["TITLE"],
                "LINE_NUMBER": limits.lines,
                "SUBJECT_COUNT": limits.title,
                "NAME_COUNT": limits.name,
                "MESSAGE_COUNT": limits.body,
            }
        else:
            stated |= {
                "LINE_NUMBER": (limits.lines or 0) // 2,
                "SUBJECT_COUNT": limits.title,
                "NAME_COUNT": limits.name,
                "MESSAGE_COUNT": limits.body,
                "COLUMN_NUMBER": limits.line_width,
                "RES_MAX": limits.posts,
                "SAMBATIME": int(limits.interval or 0) or "",
            }
        return self.text("".join(f"BBS_{key}={value}\n" for key, value in stated.items()), "plain")

    def _write(self, request: Request, thread: StoredThread | None) -> Response:
        forum, protocol = self.forum, self.forum.protocol
        form = request.fields("utf-8" if forum.habits.utf8_forms else PROTOCOLS[protocol].encoding)
        names = (
            ("key", "subject", "FROM", "mail") if protocol == "dat" else ("KEY", "SUBJECT", "NAME", "MAIL")
        )
        key, title, name, mail = (form.get(field, "") for field in names)
        body, who, thread = form.get("MESSAGE", ""), form.get("who", "gm"), forum.threads.get(key)

        if turned_back := self._at_the_gate(request, form):
            return turned_back
        if not request.headers.get("referer"):
            reason: str | None = "リファラがありません！"
        elif key and not thread:
            reason = "該当スレッドは存在しません"
        elif thread and forum.is_closed(thread):
            reason = f"投稿数 {thread.count} ： スレッドストップです"
        else:
            reason = forum.objection(body, name, None if key else title)
            reason = reason or forum.flooding(who, new_thread=not key) or self._too_soon(who)
        if reason:
            return self.text(pages.error_page(protocol, reason, form))
        if thread:
            forum.add(thread, body, name, mail, who)
        return self.text(pages.posted_page(thread or forum.create(title, body, name, mail, who)))

    def _at_the_gate(self, request: Request, form: dict[str, str]) -> Response | None:
        protocol, cookies = self.forum.protocol, request.headers.get("cookie", "")
        if self.gate.is_broken(cookies):
            return self.text(pages.error_page(protocol, "クッキーが壊れています。[Broken MonaTicket]", form))
        if self.consent and not self.gate.has_agreed(cookies):
            page = pages.consent_page(protocol, request.path, form)
            return self.text(page, "html", **{"Set-Cookie": self.gate.ticket})
        if self.forum.habits.authentication and (challenge := self.gate.challenge(cookies)):
            code, token = challenge
            reason = f"認証コード'{code}'を {self.forum.root}/auth-code で入力してください。"
            return self.text(pages.error_page(protocol, reason, form), "html", **{"Set-Cookie": token})
        return None

    def _auth_code(self, request: Request, thread: StoredThread | None) -> Response:
        entered = self.gate.enter(request.fields("ascii").get("code", ""))
        return self.text(pages.auth_page(self.forum.protocol, entered))

    def _too_soon(self, who: str) -> str | None:
        if not (left := math.ceil(self.forum.take_turn(who))):
            return None
        if self.forum.protocol == "shitaraba":
            return f"多重書き込みです。 あと {left}秒お待ちください。"
        span = math.ceil(self.forum.limits.interval or 0)
        if self.forum.habits.eddist:
            return f"短期間に書き込みすぎです (Lv1は{span}秒以内に1回書き込むことができます)"
        return f"ＥＲＲＯＲ - 593 {span} sec たたないと書けません。"


def _freshness(request: Request, thread: StoredThread) -> dict[str, str]:
    return {"Last-Modified": formatdate(thread.modified, usegmt=True)} | (
        {"Age": "5"} if request.stale else {}
    )

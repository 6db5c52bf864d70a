"""The practice board as あにまん: pages to read, and a form that only a browser's visitor fills in."""

import re

from gm_assist.practice.site import Request, Response, Site
from gm_assist.practice.storage import Entry, StoredThread

_FORM = (
    '<form method="POST"><label>名前 <input name="name" maxlength="15"></label><br>'
    '<textarea name="text" rows="5" aria-label="本文"></textarea><br><button>書き込む</button></form>'
)


class AnimanchSite(Site):
    def answer(self, request: Request) -> Response:
        found = re.fullmatch(r"/board/(\d+)/?", request.path)
        thread = self.forum.threads.get(found[1]) if found else None
        if not thread or (thread.dropped and not thread.archived):
            return Response(status=404)
        if request.form is not None and (form := request.fields("utf-8")).get("text", "").strip():
            self.forum.add(thread, form["text"], form.get("name", ""), "", "visitor")
        return self.text(thread_page(thread.cached_copy() if request.stale else thread))


def thread_page(thread: StoredThread) -> str:
    footer = "<p>このスレッドは過去ログ倉庫にあります。</p>" if thread.archived else _FORM
    return (
        f'<!DOCTYPE html>\n<html lang="ja"><head><meta charset="utf-8"><title>{thread.title}</title></head>\n'
        f'<body><h1 id="threadTitle">{thread.title}</h1>\n'
        f'<ul id="resList">\n{"".join(map(_post, thread.entries))}</ul>\n{footer}</body></html>\n'
    )


def _post(entry: Entry) -> str:
    lines = "".join(f"<p>{line or '<br>'}</p>" for line in entry.body.split("<br>"))
    return (
        f'<li id="res{entry.number}"><div><span class="resnumber">{entry.number}</span>'
        f'<span class="resname">{entry.name}</span><span class="resposted">{entry.date}</span>'
        "<a>報告</a></div>"
        f'<div class="resbody{" disabled" * entry.hidden}">{lines}</div></li>\n'
    )

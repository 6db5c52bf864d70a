"""The practice board's HTML, in the layouts of the boards that it stands in for."""

from html import escape

from gm_assist.practice.storage import Entry, StoredThread

CHARSETS = {"dat": "Shift_JIS", "shitaraba": "EUC-JP", "animanch": "UTF-8"}
_STYLE = (
    "body{background:#efefef;max-width:60em;margin:1em auto;padding:0 1em;"
    "font-family:'MS PGothic',sans-serif}"
    ".name{color:green}dd,.message{margin:.3em 0 1.2em 2em}textarea{width:100%}"
)


def page(protocol: str, title: str, content: str, marker: str = "") -> str:
    comment = f"<!-- 2ch_X:{marker} -->" if marker else ""
    return (
        f'<!DOCTYPE html>\n<html lang="ja">{comment}<head>'
        f'<meta http-equiv="Content-Type" content="text/html; charset={CHARSETS[protocol]}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style></head>\n<body>\n{content}\n</body></html>\n"
    )


def index_page(protocol: str, threads: list[StoredThread]) -> str:
    items = "".join(f'<li><a href="{t.address.url}">{t.title} ({t.count})</a></li>' for t in threads)
    return page(protocol, "練習板", f"<h1>練習板</h1><ul>{items}</ul>")


def thread_page(thread: StoredThread) -> str:
    if thread.address.protocol == "dat":
        posts = f'<div class="thread">\n{"".join(map(_div_post, thread.entries))}</div>'
    else:
        posts = f'<div id="thread-body"><dl>\n{"".join(map(_dt_post, thread.entries))}</dl></div>'
    footer = "<p>このスレッドは過去ログ倉庫にあります。</p>" if thread.archived else _reply_form(thread)
    return page(thread.address.protocol, thread.title, f"<h1>{thread.title}</h1>\n{posts}\n<hr>{footer}")


def _name(entry: Entry) -> str:
    if entry.mail:
        return f'<a href="mailto:{entry.mail.replace(chr(34), "&quot;")}"><b>{entry.name}</b></a>'
    return f'<font color="green"><b>{entry.name}</b></font>'


def _div_post(entry: Entry) -> str:
    return (
        f'<div id="{entry.number}" class="post"><div class="meta"><span class="number">{entry.number}</span> '
        f'<span class="name">{_name(entry)}</span> <span class="dateid">{entry.date_and_id}</span></div>\n'
        f'<div class="message">{entry.body}</div></div>\n'
    )


def _dt_post(entry: Entry) -> str:
    return (
        f'<dt id="comment_{entry.number}"><a href="#comment_{entry.number}">{entry.number}</a> '
        f"：{_name(entry)}：{entry.date_and_id}</dt>\n<dd>{entry.body}<br><br></dd>\n"
    )


def _hidden(fields: dict[str, str]) -> str:
    return "".join(
        f'<input type=hidden name="{escape(name)}" value="{escape(value)}">\n'
        for name, value in fields.items()
    )


def _reply_form(thread: StoredThread) -> str:
    address = thread.address
    if address.protocol == "dat":
        action, name, mail, fields = (
            "/test/bbs.cgi",
            "FROM",
            "mail",
            {"bbs": address.board, "key": address.key},
        )
    else:
        category, board = address.board.split("/")
        action, name, mail = f"/bbs/write.cgi/{address.board}/{address.key}/", "NAME", "MAIL"
        fields = {"DIR": category, "BBS": board, "KEY": address.key}
    return (
        f'<p id="bottom"><a href="{address.url}">新着レスの表示</a></p>\n'
        f'<form method="POST" action="{action}">{_hidden(fields)}'
        f'<label>名前 <input name="{name}"></label> <label>E-mail <input name="{mail}"></label> '
        '<label>ID <select name="who"><option value="visitor">プレイヤー</option>'
        '<option value="gm">GM</option></select></label><br>'
        '<textarea name="MESSAGE" rows="5" aria-label="本文"></textarea><br>'
        '<input type="submit" name="submit" value="書き込む"></form>'
    )


def posted_page(thread: StoredThread) -> str:
    refresh = f'<meta http-equiv="Refresh" content="1;URL={thread.address.url}#bottom">'
    return page(thread.address.protocol, "書きこみました。", f"{refresh}書きこみが終わりました。")


def error_page(protocol: str, reason: str, form: dict[str, str]) -> str:
    title = "ＥＲＲＯＲ！" if protocol == "dat" else "ERROR!!"
    return page(protocol, title, f"<div><b>{reason}</b></div>\n{_echo(form)}", "error")


def consent_page(protocol: str, action: str, form: dict[str, str]) -> str:
    terms = "<p>ここは練習用の掲示板です。<br>投稿の責任は、投稿した人が負うものとします。</p>"
    button = '<input type="submit" value="承諾して書き込む">'
    again = f'<form method="POST" action="{action}">{_hidden(form)}{button}</form>'
    return page(protocol, "■ 書き込み確認 ■", f"<b>書きこみ確認</b>{_echo(form)}{terms}{again}", "cookie")


def auth_page(protocol: str, entered: bool) -> str:
    form = (
        '<form method="POST"><label>認証コード <input name="code"></label> <button>認証する</button></form>'
    )
    return page(protocol, "認証", "認証しました。もう一度書き込んでください。" if entered else form)


def _echo(form: dict[str, str]) -> str:
    """Real boards repeat the name field here, key and all."""
    name, body = escape(form.get("FROM", form.get("NAME", ""))), escape(form.get("MESSAGE", ""))
    return f"<blockquote>名前： {name}<br>内容：<br>{'<br>'.join(body.splitlines())}</blockquote>"

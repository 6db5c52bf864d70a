"""The page that answers a post. Its title and markers decide, since it may echo any words of ours."""

import re
import unicodedata
from itertools import takewhile
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import NavigableString

from gm_assist.boards.answers import is_challenge
from gm_assist.boards.charset import decode
from gm_assist.boards.exchange import Sent, Submission, Verdict
from gm_assist.boards.fields import plain
from gm_assist.boards.pages import parse_html
from gm_assist.boards.web import Answer
from gm_assist.thread.text import fold

_UNSTATED_WAIT = 60.0
_LONGEST_REASON = 500
_BLOCKS = ["br", "hr", "p", "div", "blockquote", "li", "dt", "dd", "tr", "h1", "h2", "h3", "title", "form"]
_ECHO = re.compile(r"(?:名前|E-?mail|メール|内容)\s*[:：]", re.IGNORECASE)
_WAIT = re.compile(
    r"あと\s*(\d{1,5})\s*秒|(?<!\d)(\d{1,5})\s*(?:sec|秒)\s*(?:たたないと|経たないと|お?待|以内に1回|ぐらい)"
    r"|(?:- 593|Samba24:Caution)\s+(\d{1,5})"
)
_BROKEN_COOKIES = {
    "MonaTicket": re.compile("Broken ?MonaTicket", re.IGNORECASE),
    "acorn": re.compile("broken_acorn|どんぐりが壊れ"),
    "edge-token": re.compile("認証トークンが不正"),  # one that was revoked is a ban, and is kept
}
# The first that matches a refusal names its cause. A name or a title that is too long is only `refused`.
_CAUSES: list[tuple[Verdict, str, str]] = [
    ("word", "", "NGワード|禁止(?:ワード|語句|用語)"),
    ("authenticate", "", "認証コード|auth-code"),
    ("human", "", "ユーザー認証|ワンタイムパス|!auth|captcha|キャプチャ"),
    ("thread_quota", "", "スレ(?:ッド)?を?[立た]て(?:すぎ|過ぎ)|スレッド作成規制"),
    ("thread_quota", "", "スレッド作成はキャップ|スレッド[をが]立て(?:ることができ|られ)ません"),
    ("wait", "interval", _WAIT.pattern),
    ("in_a_row", "", "連続投稿|連投(?:規制|です)|バイバイさるさん"),
    ("closed", "", "スレッド(?:停止|ストッ|移転)|書き込み限界|サイズオーバー"),
    ("closed", "", "このスレッドには(?:もう)?書(?:けな|けま|き込めま)"),
    ("closed", "", "スレッド'?[はが](?:存在し(?:ません|ない)|見つかりません|ありません)"),
    ("too_long", "lines", "改行が?多すぎ|行数が(?:長|多)すぎ"),
    ("too_long", "line_width", "長すぎる行|1行(?:の文字数が)?長すぎ"),
    ("too_long", "anchors", "アンカー(?:リンク)?が?多すぎ"),
    ("too_long", "body", "本文が?長すぎ"),
]
_TELLING = re.compile(
    "|".join([*(cause[2] for cause in _CAUSES), *(broken.pattern for broken in _BROKEN_COOKIES.values())])
    + "|書き[こ込]みました|確認|ERROR",
    re.IGNORECASE,
)


def judge(answer: Answer, submission: Submission) -> Sent:
    page = parse_html(decode(answer.body))
    comments = " ".join(page.find_all(string=lambda text: isinstance(text, Comment)))
    marker = next(iter(re.findall(r"2ch_X:(\w+)", comments)), "")
    lines = _lines(page)
    words = _own_words(lines, submission)
    reason = _without_keys(words, submission)[:_LONGEST_REASON] or f"HTTP {answer.status}"
    heading = _heading(page, "" if marker else words)
    words = unicodedata.normalize("NFKC", words)
    failed = marker == "error" or bool(
        re.search("ERROR|規制中", heading) or page.find("meta", {"name": "error_code"})
    )

    if not failed and (marker in ("true", "false") or re.search("書き[こ込]みました", heading)):
        return Sent("posted")
    if is_challenge(answer):
        return Sent("human", reason)
    if cookie := _broken_cookie(answer, page, words):
        return Sent("cookie", reason, about=cookie)
    if marker in ("cookie", "check") or (not failed and answer.status < 400 and "確認" in heading):
        return Sent("consent", _without_keys("\n".join(lines), submission))
    # A script that crashed, or a gateway that gave up, may have stored the post first.
    refused = marker == "error" or (failed and answer.status < 500) or 400 <= answer.status < 500
    stated = _WAIT.search(words)
    wait = float(stated[stated.lastindex or 0]) if stated else None
    for kind, about, pattern in _CAUSES:
        if (refused or (failed and kind == "wait")) and re.search(pattern, words, re.IGNORECASE):
            return Sent(kind, reason, wait, about)
    if answer.status == 429 or (answer.retry_after is not None and (failed or answer.status == 503)):
        return Sent("wait", reason, _UNSTATED_WAIT if answer.retry_after is None else answer.retry_after)
    if answer.status == 413:
        return Sent("too_long", reason, about="body")
    return Sent("refused" if refused else "unknown", reason)


def _heading(page: BeautifulSoup, words: str) -> str:
    """The title, and the first `<font>`, where おーぷん2ch gives its verdict, unless that is an echo."""
    title, font = (fold(tag.get_text()) if tag else "" for tag in (page.title, page.font))
    return title if _TELLING.search(title) or font not in fold(words) else f"{title} {font}"


def _broken_cookie(answer: Answer, page: BeautifulSoup, words: str) -> str | None:
    """5ch may say so in a header or a class alone, and on a page that otherwise asks for consent."""
    marks = [f"{tag.get('id')} {tag.get('class')}" for tag in page.select("[id], [class]")]
    said = " ".join([answer.headers.get("x-chx-error", ""), words, *marks])
    return next((name for name, broken in _BROKEN_COOKIES.items() if broken.search(said)), None)


def consent_form(answer: Answer) -> tuple[str, dict[str, str]]:
    """Where a consent page's form goes, and its fields. It holds the key, so it goes to no other host."""
    page = parse_html(decode(answer.body))
    form = next((form for form in page.find_all("form") if form.select_one("[name=MESSAGE]")), page.form)
    if form is None:
        return answer.url, {}
    inputs = form.select("input[name][type=hidden i], input[name][type=submit i]")
    fields = {str(field["name"]): str(field.get("value", "")) for field in reversed(inputs)}
    action = str(form.get("action", ""))
    try:
        url = urljoin(answer.url, action)
        return url if urlsplit(url)[:2] == urlsplit(answer.url)[:2] else answer.url, fields
    except ValueError:
        return answer.url, fields


def _lines(page: BeautifulSoup) -> list[str]:
    pieces = []
    for node in page.descendants:
        if any(isinstance(edge, Tag) and edge.name in _BLOCKS for edge in (node, node.previous_sibling)):
            pieces.append("\n")
        if type(node) is NavigableString:  # not a comment or a script
            pieces.append(node)
    return [line.strip() for line in "".join(pieces).splitlines() if line.strip()]


def _own_words(lines: list[str], submission: Submission) -> str:
    """The board's reason: what comes before its echo of the form, less any line of ours."""
    body = plain(submission.body.replace("<", "&lt;"))
    ours = {fold(line) for line in [body, *body.splitlines()]}
    above = list(takewhile(lambda line: not _ECHO.match(line), lines))
    # Above a marked echo, a short line that is also ours is the board's: a GM may well write 連続投稿.
    marked = len(above) < len(lines)
    telling = [line for line in ours if len(line) >= 8 or (not marked and _TELLING.search(line))]
    return "\n".join(
        line
        for line in above
        if fold(line) not in ours and not any(quoted in fold(line) for quoted in telling)
    )


def _without_keys(text: str, submission: Submission) -> str:
    """A board may cut or escape the key that it echoes, so whatever looks like its start goes too."""
    for field in (submission.name, submission.mail):
        if key := "".join(re.split("[#＃]", field, maxsplit=1)[1:]).strip():
            text = re.sub(f"[#＃]{re.escape(key[0])}.*", "#…", text.replace(key, "…"))
    return re.sub(f"(?im)^({_ECHO.pattern}[^#＃\n]*)[#＃].*", r"\1#…", text)

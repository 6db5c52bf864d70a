"""The page that answers a post. Its title and markers decide, since it may echo any words of ours."""

import re
import unicodedata
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import NavigableString

from gm_assist.boards.answers import is_challenge
from gm_assist.boards.charset import decode
from gm_assist.boards.exchange import Sent, Submission
from gm_assist.boards.fields import plain
from gm_assist.boards.pages import parse_html
from gm_assist.boards.web import Answer
from gm_assist.thread.text import fold

_UNSTATED_WAIT = 60.0
_LONGEST_REASON = 500
_BLOCKS = ["br", "hr", "p", "div", "blockquote", "li", "dt", "dd", "tr", "h1", "h2", "h3", "title", "form"]
_ECHO = re.compile(r"(?:名前|E-?mail|メール|内容)\s*[:：]", re.IGNORECASE)
_WAIT = re.compile(
    r"あと\s*(\d{1,5})\s*秒|(?<!\d)(\d{1,5})\s*(?:sec|秒)\s*(?:たたないと|経たないと|お?待)"
    r"|(?:- 593|Samba24:Caution)\s+(\d{1,5})"
)
_PERSON = re.compile(
    r"認証コード|ユーザー認証|ワンタイムパス|auth-code|!auth|captcha|キャプチャ", re.IGNORECASE
)


def judge(answer: Answer, submission: Submission) -> Sent:
    page = parse_html(decode(answer.body))
    title = fold(page.title.get_text() if page.title else "")
    comments = " ".join(page.find_all(string=lambda text: isinstance(text, Comment)))
    marker = next(iter(re.findall(r"2ch_X:(\w+)", comments)), "")
    failed = marker == "error" or "ERROR" in title or bool(page.find("meta", {"name": "error_code"}))
    lines = _lines(page)
    words = _own_words(lines, submission)
    reason = _without_keys(words, submission)[:_LONGEST_REASON] or f"HTTP {answer.status}"
    words = unicodedata.normalize("NFKC", words)

    if not failed and (marker in ("true", "false") or re.search("書き[こ込]みました", title)):
        return Sent("posted")
    if is_challenge(answer) or (failed and _PERSON.search(words)):
        return Sent("human", reason)
    if marker in ("cookie", "check") or re.search("書き[こ込]み確認", title):
        return Sent("consent", _without_keys("\n".join(lines), submission))
    if (failed or 400 <= answer.status < 500) and (stated := _WAIT.search(words)):
        return Sent("wait", reason, float(stated[stated.lastindex or 0]))
    if answer.status == 429 or (answer.retry_after is not None and (failed or answer.status == 503)):
        return Sent("wait", reason, _UNSTATED_WAIT if answer.retry_after is None else answer.retry_after)
    # A script that crashed, or a gateway that gave up, may have stored the post first.
    if marker == "error" or (failed and answer.status < 500) or 400 <= answer.status < 500:
        return Sent("refused", reason)
    return Sent("unknown", reason)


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
    telling = [line for line in ours if len(line) >= 8 or _WAIT.search(line) or _PERSON.search(line)]
    kept = []
    for line in lines:
        if _ECHO.match(line):
            break
        if (folded := fold(line)) not in ours and not any(quoted in folded for quoted in telling):
            kept.append(line)
    return "\n".join(kept)


def _without_keys(text: str, submission: Submission) -> str:
    """A board may cut or escape the key that it echoes, so whatever looks like its start goes too."""
    for field in (submission.name, submission.mail):
        if key := "".join(re.split("[#＃]", field, maxsplit=1)[1:]).strip():
            text = re.sub(f"[#＃]{re.escape(key[0])}.*", "#…", text.replace(key, "…"))
    return re.sub(f"(?im)^({_ECHO.pattern}[^#＃\n]*)[#＃].*", r"\1#…", text)

"""What an audit found."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from gm_assist.messages import Message
from gm_assist.thread.record.ledger import Severity as Severity

Grade: TypeAlias = Literal["bound", "trip_only", "weak", "mismatch", "unrevealed", "missing"]
Verdict: TypeAlias = Literal["verified", "failed", "unverifiable"]
_SIGNS_OF_EDITING = {
    "altered", "not_as_signed", "opening_missing", "wrong_key", "wrong_sum", "wrong_rate", "against_rules",
    "reply_missing", "crowd_differs",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Finding:
    """An error fails the audit, a warning makes it unverifiable, and a notice is for the reader to weigh."""

    severity: Severity
    message: Message
    post: int | None = None
    thread: int = 0  # an index into the report's threads

    @property
    def code(self) -> str:
        return self.message.key.partition(".")[2]


@dataclass(slots=True)
class AuditedRoll:
    number: int
    asked_at: int | None
    grade: Grade
    thread: int = 0
    subject: str = ""
    trip: str | None = None
    key: str | None = None
    revealed_at: int | None = None
    revealed_in: int = 0  # a thread, as is `replied_in`
    reply: int | None = None
    replied_in: int = 0
    hidden: int | None = None
    value: int | str | None = None
    total: int | None = None
    rate: int | None = None
    success: bool | None = None
    cancelled: bool = False
    counted: str | None = None  # the part of the key that the trip covers, where it is not the whole
    twin: str | None = None  # another key with the same trip and another number


@dataclass(slots=True)
class Report:
    titles: list[str]  # of the threads, in the order of play
    urls: list[str | None] = field(default_factory=list)
    rolls: list[AuditedRoll] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    signed: bool = False  # the threads carry our record
    replayed: bool = False
    replay_stopped: bool = False  # at a missing post, or at a line against the rules
    states: list[tuple[int, list[str]]] = field(default_factory=list)  # by the replay, at each turn

    @property
    def verdict(self) -> Verdict:
        severities = {finding.severity for finding in self.findings}
        if "error" in severities:
            return "failed"
        return "unverifiable" if "warning" in severities else "verified"

    @property
    def scope(self) -> Literal["replayed", "partly_replayed", "rolls", "by_hand"]:
        if self.replayed and self.replay_stopped:
            return "partly_replayed"
        return "replayed" if self.replayed else "rolls" if self.signed else "by_hand"

    @property
    def conclusion(self) -> Message:
        """What a reader should make of it."""
        codes = {finding.code for finding in self.findings if finding.severity == "warning"}
        if self.verdict == "unverifiable" and codes & _SIGNS_OF_EDITING:
            return Message("audit.means_altered", {})
        return Message(f"audit.means_{self.verdict}", {})

    @property
    def checked(self) -> Message:
        """Only what was really checked."""
        if any(finding.code == "opening_missing" for finding in self.findings):
            return Message("audit.scope_nothing", {})
        if not (self.signed or self.rolls):
            return Message("audit.scope_no_rolls", {})
        return Message(f"audit.scope_{self.scope}", {})

    @property
    def grouped(self) -> list[list[Finding]]:
        """Those that say the same, together. The gravest come first, then the most particular."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings:
            groups.setdefault(repr((finding.severity, finding.message)), []).append(finding)
        return sorted(
            groups.values(), key=lambda same: (get_args(Severity).index(same[0].severity), len(same))
        )

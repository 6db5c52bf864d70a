"""What an audit found."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from gm_assist.messages import Message

Grade: TypeAlias = Literal["bound", "trip_only", "weak", "mismatch", "unrevealed", "missing"]
Severity: TypeAlias = Literal["error", "warning", "notice"]
Verdict: TypeAlias = Literal["verified", "failed", "unverifiable"]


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
    def by_severity(self) -> list[Finding]:
        return sorted(self.findings, key=lambda finding: get_args(Severity).index(finding.severity))

"""The JSON parts of policy files and run folders."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from gladiator_engine.runs.setup import Setup

Count = Annotated[int, Meta(ge=0, le=1 << 59)]
MobKey = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_+]*\Z", max_length=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Bins(Struct, frozen=True):
    up_to: tuple[float, ...]
    labels: tuple[str, ...]


class NetworkHeader(Struct, frozen=True):
    layers: Count
    observation: str
    activation: str
    sample: bool


class PolicyHeader(Struct, frozen=True):
    VERSION: ClassVar[int] = 2

    bot: dict[str, Any]
    setup: Setup
    fights: Count
    epsilon: Share
    bins: dict[str, Bins]  # of each feature
    network: NetworkHeader | None = None  # version 1 had none


class RunSettings(Struct, frozen=True):
    """How a run began."""

    created: str
    seed: Annotated[int, Meta(ge=0)]
    learning: bool
    minecraft: bool
    source: str  # for an evaluation, the policy as the user named it
    bot: dict[str, Any]
    overrides: tuple[str, ...]  # the --set options that made that bot from its file
    setup: Setup


class Change(Struct, frozen=True):
    fight: Count  # the first that it touched
    tick: Count  # how many of that fight's ticks had passed
    key: str  # a key of --set, or `mob`, `count`, `armed`, `jitter`, `versus`, `game` or `policy`
    value: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


class StoredField(Struct, frozen=True, omit_defaults=True):
    """A field of a stored record."""

    name: str
    type: Literal["|b1", "|u1", "<i4", "<u4", "<i8", "<f4", "<f8"]
    parts: tuple[str, ...] = ()  # if it is an array, what each of its numbers is for
    choices: Annotated[tuple[str, ...], Meta(max_length=255)] = ()  # if it is an index, of what


StoredFields = Annotated[tuple[StoredField, ...], Meta(min_length=1)]


class Segment(Struct, frozen=True, array_like=True):
    """The rows that one process appended to the log's file."""

    after: Count  # fights before its first
    offset: Count  # in bytes
    columns: Count  # an index of `LogIndex.rows`
    key: str  # of its rows' checksums; version 1 had none


class LogIndex(Struct, frozen=True):
    """How to read a run's log."""

    rows: Annotated[
        tuple[StoredFields, ...], Meta(min_length=1)
    ]  # the last is that of the checkpoint's own rows
    spans: StoredFields
    segments: tuple[Segment, ...]


class Progress(Struct, frozen=True):
    """How far a run had come at its checkpoint."""

    VERSION: ClassVar[int] = 2

    fights: Count
    epsilon: Share
    mob_keys: tuple[MobKey, ...]  # what the log's `mob` indexes
    changes: tuple[Change, ...]
    log: LogIndex | None = None  # version 1 had none

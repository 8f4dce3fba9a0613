"""The JSON parts of policy files and run folders."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.runs.setup import Setup

Count = Annotated[int, Meta(ge=0, le=1 << 59)]
MobKey = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_+]*\Z", max_length=1000)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Bins(Struct, frozen=True):
    up_to: tuple[float, ...]
    labels: tuple[str, ...]


class PolicyHeader(Struct, frozen=True):
    bot: dict[str, Any]
    setup: Setup
    fights: Count
    epsilon: Share
    bins: dict[str, Bins]  # of each feature


class Settings(Struct, frozen=True):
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
    key: str  # a key of --set, or `mob`, `count`, `armed`, `jitter` or `policy`
    value: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


class Progress(Struct, frozen=True):
    """How far a run had come at its checkpoint."""

    fights: Count
    epsilon: Share
    mob_keys: tuple[MobKey, ...]  # what the log's `mob` indexes
    changes: tuple[Change, ...]

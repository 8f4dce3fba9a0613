"""Policy files: a ZIP archive of a bot's definition, what it was trained on, and its tables."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import bot_from_data, bot_to_data
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.folders import check_replaceable, checkpoint_in
from gladiator_engine.runs.headers import Bins, PolicyHeader
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import encode, read_json, read_member, reading, write_archive

MAX_STATE_BYTES = 2 << 30
_STATE = "state/"  # the arrays of an agent in Python
_COLUMNS = {"value": ("values.f32", "<f4"), "visits": ("visits.u32", "<u4")}


@dataclass(frozen=True)
class SavedPolicy:
    policy: Policy
    setup: Setup  # what it was trained on
    fights: int = 0
    epsilon: float = 0.0


def save_policy(path: Path, saved: SavedPolicy) -> None:
    check_replaceable(path)
    write_archive(path, policy_members(saved), level=6)


def load_policy(path: Path) -> SavedPolicy:
    """From a policy file, or the checkpoint of a run folder."""
    path = checkpoint_in(path) if path.is_dir() else path
    with reading(path), zipfile.ZipFile(path) as archive:
        return read_policy(archive)


def policy_members(saved: SavedPolicy) -> dict[str, bytes | memoryview]:
    if not np.isfinite(saved.policy.cells["value"]).all():
        raise GladiatorError("The Q-values have overflowed, so they were not saved. Lower gamma or alpha.")
    bot = saved.policy.bot
    header = PolicyHeader(bot_to_data(bot), saved.setup, saved.fights, saved.epsilon, _bins_of(bot))
    members: dict[str, bytes | memoryview] = {"policy.json": encode(header)}
    for field, (name, kind) in _COLUMNS.items():
        members[name] = saved.policy.cells[field].astype(kind).view(np.uint8).data
    for name, array in saved.policy.arrays.items():
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        members[f"{_STATE}{quote(name, safe='')}.npy"] = content.getbuffer()
    if sum(array.nbytes for array in saved.policy.arrays.values()) > MAX_STATE_BYTES - (1 << 20):
        raise GladiatorError(f"An agent's state may have {MAX_STATE_BYTES >> 30} GB, and this one has more.")
    return members


def read_policy(archive: zipfile.ZipFile) -> SavedPolicy:
    header = read_json(archive, "policy.json", PolicyHeader)
    policy = Policy.untrained(_as_trained(header))
    for field, (name, kind) in _COLUMNS.items():
        column: NDArray[Any] = np.frombuffer(read_member(archive, name, 4 * len(policy.cells)), kind)
        if len(column) != len(policy.cells):
            raise ValueError("its tables do not fit its bot")
        if not np.isfinite(column).all():
            raise ValueError("some of its values are not numbers")
        policy.cells[field] = column
    policy.arrays = _read_arrays(archive)
    return SavedPolicy(policy, header.setup, header.fights, header.epsilon)


def _read_arrays(archive: zipfile.ZipFile) -> dict[str, NDArray[Any]]:
    members = [member for member in archive.infolist() if member.filename.startswith(_STATE)]
    if sum(member.file_size for member in members) > MAX_STATE_BYTES:
        raise ValueError("its state is too large")
    arrays = {}
    for name in (member.filename for member in members):
        content = io.BytesIO(read_member(archive, name, MAX_STATE_BYTES))
        try:
            array = np.lib.format.read_array(content, allow_pickle=False)
        except (MemoryError, SyntaxError, TypeError, TokenError):  # what a damaged header leads to
            raise ValueError(f"{name} is no array") from None
        arrays[unquote(name.removeprefix(_STATE).removesuffix(".npy"))] = array
    return arrays


def _bins_of(bot: Bot) -> dict[str, Bins]:
    return {feature.name: Bins(feature.up_to, feature.labels) for feature in layout_of(bot).features}


def _as_trained(header: PolicyHeader) -> Bot:
    """A measure's default bins can change, as when a mob is added. A policy keeps those it learned with."""
    bot = bot_from_data(header.bot)
    data = bot_to_data(bot)
    for name, today in _bins_of(bot).items():
        if (stored := header.bins.get(name, today)) != today:
            data["features"][name] |= {"up_to": stored.up_to, "labels": stored.labels}
    return bot_from_data(data)

"""Policy files: a ZIP archive of a bot's definition, what it was trained on, and its tables or network."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.network import MAX_LAYERS, MAX_WIDTH, checked_network
from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import bot_from_data, bot_to_data
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.folders import check_replaceable, checkpoint_in
from gladiator_engine.runs.headers import Bins, NetworkHeader, PolicyHeader
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import encode, read_json, read_member, reading, write_archive

MAX_STATE_BYTES = 2 << 30
_STATE = "state/"  # the arrays of an agent in Python
_NETWORK_MEMBERS = "network/{}.weights.npy", "network/{}.biases.npy"  # of each layer
_LAYER_BYTES = 4 * MAX_WIDTH**2 + 4096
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
    bot, members = saved.policy.bot, dict[str, bytes | memoryview]()
    fields = bot_to_data(bot), saved.setup, saved.fights, saved.epsilon, _bins_of(bot)
    if network := saved.policy.network:
        about = NetworkHeader(len(network.layers), network.observation, network.activation, network.sample)
        members["policy.json"] = encode(PolicyHeader(*fields, about))
        for number, layer in enumerate(network.layers, 1):
            for name, array in zip(_NETWORK_MEMBERS, layer, strict=True):
                members[name.format(number)] = _as_npy(array)
        return members
    members["policy.json"] = encode(PolicyHeader(*fields))
    for field, (name, kind) in _COLUMNS.items():
        members[name] = saved.policy.cells[field].astype(kind).view(np.uint8).data
    for name, array in saved.policy.arrays.items():
        members[f"{_STATE}{quote(name, safe='')}.npy"] = _as_npy(array)
    if sum(array.nbytes for array in saved.policy.arrays.values()) > MAX_STATE_BYTES - (1 << 20):
        raise GladiatorError(f"An agent's state may have {MAX_STATE_BYTES >> 30} GB, and this one has more.")
    return members


def read_policy(archive: zipfile.ZipFile) -> SavedPolicy:
    header = read_json(archive, "policy.json", PolicyHeader)
    if header.network:
        return SavedPolicy(
            _read_network(archive, _as_trained(header), header.network), header.setup, header.fights
        )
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
    return {
        unquote(name.removeprefix(_STATE).removesuffix(".npy")): _read_npy(archive, name, MAX_STATE_BYTES)
        for name in (member.filename for member in members)
    }


def _read_network(archive: zipfile.ZipFile, bot: Bot, about: NetworkHeader) -> Policy:
    from gladiator_engine.networks.fitting import network_policy  # which most policies need not wait for

    layers = [
        [_read_npy(archive, name.format(number + 1), _LAYER_BYTES) for name in _NETWORK_MEMBERS]
        for number in range(min(about.layers, MAX_LAYERS + 1))
    ]
    return network_policy(bot, checked_network(layers, about.observation, about.activation, about.sample))


def _as_npy(array: NDArray[Any]) -> memoryview:
    np.save(content := io.BytesIO(), array, allow_pickle=False)
    return content.getbuffer()


def _read_npy(archive: zipfile.ZipFile, name: str, most_bytes: int) -> NDArray[Any]:
    content = io.BytesIO(read_member(archive, name, most_bytes))
    try:
        return np.lib.format.read_array(content, allow_pickle=False)
    except (MemoryError, SyntaxError, TypeError, TokenError):  # what a damaged header leads to
        raise ValueError(f"{name} is no array") from None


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

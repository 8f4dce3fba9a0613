"""From a user's file, class or function to an agent, and to the policy that it starts with."""

import copy
import inspect
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import AgentSettings, Bot, Learner
from gladiator_engine.bots.files import load_bot
from gladiator_engine.environments.worlds import DEFAULT_BOT
from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_engine.python_agents.agent import Agent, defines
from gladiator_engine.python_agents.errors import blaming
from gladiator_engine.runs.storage import reading

MAX_SETTINGS = 64
_ATTRIBUTES = ("bot", "observation", "actions", "settings")


@dataclass(frozen=True)
class AgentFile:
    """Its text as it was when the user named it, so that a sweep's processes all run the same."""

    path: Path
    source: bytes

    @classmethod
    def read(cls, name: str) -> "AgentFile":
        with reading(path := user_path(name)):
            return cls(path.absolute(), path.read_bytes())

    def policy(self) -> Policy:
        """Runs the file."""
        module = ModuleType(f"gladiator_agent_{self.path.stem}")
        module.__file__, sys.modules[module.__name__] = str(self.path), module
        if str(self.path.parent) not in sys.path:  # so that it can import the files beside it
            sys.path.append(str(self.path.parent))
        with blaming(self.path.name):
            exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            agent = _agent_in(module)
        return policy_of(agent, self.path, zlib.crc32(b"\n".join(self.source.splitlines())))


def as_agent(source: Any, **attributes: Any) -> Agent:
    """An `Agent`, a subclass or a function `act`. The attributes replace its own."""
    agent: Agent
    if isinstance(source, Agent):
        agent = source
    elif isinstance(source, type) and issubclass(source, Agent):
        with blaming(source.__name__):
            agent = source()
    elif callable(source) and not isinstance(source, type):
        agent = _of_function(source)
    else:
        raise GladiatorError(
            f"{source!r} is no agent. Give a subclass of gladiator_tui.Agent, or a function."
        )
    vars(agent).update(attributes)
    return agent


def policy_of(agent: Agent, file: Path | None = None, checksum: int = 0) -> Policy:
    name = file.name if file else type(agent).__name__
    with blaming(name):
        if not defines(agent, "act"):
            raise GladiatorError("The agent has no method act(self, observation).")
        if defines(agent, "state") != defines(agent, "restore"):
            raise GladiatorError("An agent needs both of state and restore, or neither.")
        if defines(agent, "values") and agent.actions == "continuous":
            raise GladiatorError("Continuous actions have no tables to show values in. Leave out values.")
        bot = _bot_of(agent, file)
        about = AgentSettings(
            os.path.relpath(file) if file else "",
            str(agent.observation),
            str(agent.actions),
            defines(agent, "learn"),
            defines(agent, "values"),
            plain_settings(agent.settings),
            checksum,
        )
    bot = replace(bot, name=Path(name).stem, description="", learner=Learner(rule="none"), agent=about)
    return Policy.untrained(bot, agent)


def plain_settings(settings: Any) -> dict[str, Any]:
    """As JSON can hold them."""
    if not isinstance(settings, dict) or not all(str(key).isidentifier() for key in settings):
        raise GladiatorError('settings must be a dictionary with plain names, such as {"alpha": 0.1}.')
    if len({str(key).casefold() for key in settings}) < len(settings) or len(settings) > MAX_SETTINGS:
        raise GladiatorError(f"There may be {MAX_SETTINGS} settings, whose names differ in more than case.")
    try:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(settings, enc_hook=np.generic.item))
    except TypeError:
        raise GladiatorError("A setting must be a number, text, true or false, or a list of those.") from None
    for key in (key for key, value in plain.items() if value is None and settings[key] is not None):
        raise GladiatorError(f"The setting {key} is {settings[key]}, and only finite numbers can be saved.")
    return plain


def _bot_of(agent: Agent, file: Path | None) -> Bot:
    """A bot file is looked for beside the agent's first."""
    name = str(agent.bot or DEFAULT_BOT)
    beside = (file.parent if file else Path()) / name
    return load_bot(str(beside) if beside.is_file() else name)


def _agent_in(module: ModuleType) -> Agent:
    names = vars(module)
    classes = [one for one in names.values() if inspect.isclass(one) and issubclass(one, Agent)]
    own = [one for one in classes if one.__module__ == module.__name__]
    last = list(dict.fromkeys(one for one in own if not any(one in other.__mro__[1:] for other in own)))
    if len(last) > 1:
        listed = " and ".join(one.__name__ for one in last)
        raise GladiatorError(f"It has several agents, {listed}. Give each a file of its own.")
    if last:
        return as_agent(last[0])
    if callable(names.get("act")):
        if callable(names.get("learn")):
            raise GladiatorError(
                "Its function learn would never be called. "
                "To learn, make act and learn the methods of a subclass of gladiator_tui.Agent."
            )
        return _FileOfFunctions(names)
    raise GladiatorError("It needs a subclass of gladiator_tui.Agent, or a function act(observation).")


class _FileOfFunctions(Agent):
    """It keeps things in the file's variables, so a copy needs variables of its own."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        vars(self).update({name: names[name] for name in _ATTRIBUTES if name in names})

    def act(self, observation: Any) -> Any:
        return self._names["act"](observation)

    def start_fight(self) -> None:
        if callable(hook := self._names.get("start_fight")):
            hook()

    def __deepcopy__(self, memo: dict[int, Any]) -> "_FileOfFunctions":
        names = dict(self._names)
        for name, value in self._names.items():
            if isinstance(value, FunctionType) and value.__globals__ is self._names:
                defaults = copy.deepcopy(value.__defaults__, memo)
                names[name] = FunctionType(value.__code__, names, name, defaults, value.__closure__)
                names[name].__kwdefaults__ = value.__kwdefaults__
                vars(names[name]).update(copy.deepcopy(vars(value), memo))
            elif not name.startswith("__"):
                with suppress(TypeError):  # modules and open files are shared
                    names[name] = copy.deepcopy(value, memo)
        return _FileOfFunctions(names)


def _of_function(act: Callable[[Any], Any]) -> Agent:
    kind: type[Agent] = type(
        getattr(act, "__name__", "act").strip("<>"), (Agent,), {"act": staticmethod(act)}
    )
    return kind()

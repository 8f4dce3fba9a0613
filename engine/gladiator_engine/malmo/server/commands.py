"""The command handlers of a mission. The first that allows a verb and accepts the command takes it."""

import math
from collections.abc import Callable

from gladiator_engine.compiled.records import raw
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.items import SLOTS
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.chat import Chat
from gladiator_engine.malmo.server.discrete import discrete
from gladiator_engine.malmo.server.endings import Endings
from gladiator_engine.malmo.server.observations import Observer
from gladiator_engine.malmo.server.omissions import NO_CONTAINERS, note_digging, note_use
from gladiator_engine.malmo.server.parsing import Rejected, number, whole
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import OLD_VERSIONS
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.grammar import VERBS
from gladiator_engine.missions.handlers import allowed_verbs
from gladiator_engine.missions.mission import WORLD_EDGE
from gladiator_engine.sim import cheats

_AXES = {"move": bits.MOVE, "strafe": bits.STRAFE, "turn": bits.TURN, "pitch": bits.PITCH}
_KEYS = {"jump": bits.JUMP, "crouch": bits.CROUCH}
_CLICKS = {
    ("attack", "1"): bits.ATTACK_DOWN,
    ("attack", "0"): bits.ATTACK_UP,
    ("use", "1"): bits.USE_DOWN,
    ("use", "0"): bits.USE_UP,
}
_CRAFTING = ("craft", "craftnearby", "smeltnearby")
Handler = Callable[[Node, str, str], bool]


class Commands:
    def __init__(
        self,
        state: MissionState,
        agent: HostedAgent,
        observer: Observer,
        endings: Endings,
        touch: Callable[[], None],
    ) -> None:
        self._state, self._agent, self._observer, self._endings = state, agent, observer, endings
        self._controls, self._chat = Controls.new(), Chat(state, agent)
        self._sent, self._attack_held = 0, False
        self._destination: list[float | None] = []  # of a teleport, which goes by way of the server
        handlers: dict[str, Handler] = {
            "ContinuousMovementCommands": self._continuous,
            "AbsoluteMovementCommands": self._absolute,
            "DiscreteMovementCommands": lambda node, verb, rest: discrete(
                state, agent, node, verb, rest, touch
            ),
            "InventoryCommands": self._inventory,
            "ChatCommands": self._say,
            "MissionQuitCommands": self._quit,
        }
        nodes = [node for node in agent.handlers.every("*") if node.tag in handlers]
        if (
            state.version in OLD_VERSIONS
        ):  # they rewrote the mission in the schema's order, which is that above
            nodes.sort(key=lambda node: list(handlers).index(node.tag))
        self._handlers = [(allowed_verbs(node), handlers[node.tag], node) for node in nodes]

    def carry_out(self, line: str) -> bool:
        """Return whether a handler accepted it. Raises Rejected for a number that cannot be read."""
        verb, _, rest = line.partition(" ")
        verb = verb.lower()
        for verbs, handle, node in self._handlers:
            if verb in verbs and handle(node, verb, rest):
                self._observer.commands.append(f"{verb} {rest}")
                self._endings.command_accepted(verb)
                return True
        owners = [name for name, verbs in VERBS.items() if verb in verbs.lower().split()]
        if verb in _CRAFTING:
            self._state.log.add_once("refused", f"{line[:60]!r}: crafting is not simulated.")
            return False
        if not owners:
            why = "is not a command that the simulator knows"
        elif any(verb in verbs for verbs, _, _ in self._handlers):
            why = "has an argument that Malmo does not take"
        elif any(node.tag in owners for _, _, node in self._handlers):
            why = "is barred by a <ModifierList>"
        else:
            why = f"needs <{owners[0]}/> in the mission"
        self._state.log.add_once("ignored", f"{line[:60]!r} {why}.")
        return False

    def arrive(self) -> None:
        """After each tick: finish the teleport that was asked for before it."""
        if self._attack_held:
            note_digging(self._state, self._agent)
        if self._destination:
            body = self._agent.body
            x, y, z = (
                old if new is None else new
                for old, new in zip((body.x, body.y, body.z), self._destination, strict=True)
            )
            self._state.teleport(self._agent.creature, x, y, z)
            self._destination = []

    def flush(self) -> None:
        """Hand the keys pressed so far to the simulator."""
        if self._sent:
            raw(self._controls)["sent"], self._sent = self._sent, 0
            self._state.simulator.obey(self._controls, self._agent.role)

    def let_go(self) -> None:
        """Of every key. The body of an agent that has finished stands still while the others play on."""
        for verb in (*_AXES, *_KEYS, "attack", "use"):
            self._continuous(self._agent.handlers, verb, "0")
        self.flush()

    def _press(self, sent: int, **values: float) -> bool:
        if self._sent >= sent:  # one Controls takes effect in the order of its bits
            self.flush()
        self._sent |= sent
        for name, value in values.items():
            raw(self._controls)[name] = value
        return True

    def _continuous(self, _: Node, verb: str, rest: str) -> bool:
        if verb in _AXES:
            return self._press(_AXES[verb], **{verb: max(-1.0, min(1.0, number(rest)))})
        if verb in _KEYS:
            return self._press(_KEYS[verb], **{verb: rest == "1"})
        if (verb, rest) not in _CLICKS:
            return False
        if verb == "attack":
            self._attack_held = rest == "1"
        elif rest == "1":
            note_use(self._state, self._agent)
        return self._press(_CLICKS[verb, rest])

    def _absolute(self, _: Node, verb: str, rest: str) -> bool:
        if verb == "setyaw":
            self._agent.body.yaw = math.fmod(number(rest), 36000)
        elif verb == "setpitch":
            self._agent.body.pitch = max(-90.0, min(90.0, number(rest)))
        else:
            axes, words = verb.removeprefix("tp") or "xyz", rest.split(" ")
            if len(axes) != len(words):
                return False
            wanted = {axis: number(word, WORLD_EDGE) for axis, word in zip(axes, words, strict=True)}
            earlier = self._destination or [None] * 3
            self._destination = [wanted.get(axis, old) for axis, old in zip("xyz", earlier, strict=True)]
        return True

    def _inventory(self, _: Node, verb: str, rest: str) -> bool:
        agent = self._agent
        if verb.startswith("hotbar."):
            return rest == "0" or (rest == "1" and self._press(bits.HOTBAR, slot=int(verb[-1]) - 1))
        stacks = agent.stacks()
        if verb == "discardcurrentitem":
            if (held := stacks[agent.player.slot]).quantity:
                cheats.discard_held_item(self._state.simulator, agent.role)
                agent.discarded.append(held._replace(quantity=1))
            return True
        if len(words := rest.split(" ")) != 2:
            return False
        slots = [word.lower().removeprefix("inventory:") for word in words]
        if any(":" in slot for slot in slots):  # such as chest:3
            self._state.log.add_once("ignored", f"{f'{verb} {rest}'[:60]!r}: {NO_CONTAINERS}.")
            return True
        first, second = (whole(slot, 0, SLOTS - 1) for slot in slots)
        one, other = stacks[first], stacks[second]
        if verb == "swapinventoryitems" or not one.quantity:
            agent.put(first, other)
            agent.put(second, one)
        elif one.stacks_with(other) and first != second:
            moved = max(0, min(other.quantity, one.limit - one.quantity))
            agent.put(first, one._replace(quantity=one.quantity + moved))
            agent.put(second, other._replace(quantity=other.quantity - moved))
        return True

    def _say(self, _: Node, verb: str, rest: str) -> bool:
        if not rest.startswith("/"):
            for listener in self._state.agents:
                listener.chat.append(f"<{self._agent.name}> {rest}")
            return True
        try:
            self._chat.run(rest)
        except (Rejected, GladiatorError) as error:
            self._state.log.add_once("refused", f"{rest[:60]!r}: {str(error).removesuffix('.')}.")
        return True

    def _quit(self, node: Node, verb: str, rest: str) -> bool:
        self._endings.asked_for = node.attrib["quitDescription"]
        return True

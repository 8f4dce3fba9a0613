"""Run by the interpreter that has the official `malmo` package, so it must stay valid Python 3.5.

Lines in: `start XML`, or `send` and commands separated by tabs. Lines out: an event's kind, then its text.
"""

import importlib
import os
import queue
import re
import sys
import threading
from typing import Any

POLL_SECONDS = 0.0005


def load_malmo() -> Any:
    try:
        return importlib.import_module("malmo.MalmoPython")
    except ImportError:  # a build of Malmo's own has no package around it
        return importlib.import_module("MalmoPython")


class Relay:
    def __init__(self, role: int, experiment: str, *games: str) -> None:
        self.role, self.experiment = role, experiment
        # The package prints to standard output, so that is sent elsewhere.
        self.out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self.malmo = load_malmo()
        self.agent = self.malmo.AgentHost()
        self.agent.setObservationsPolicy(self.malmo.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
        self.pool = self.malmo.ClientPool()
        for game in games:
            host, port = game.split(":")
            self.pool.add(self.malmo.ClientInfo(host, int(port)))
        self.active = self.begun = False
        self.say("version", re.findall(r"\d+\.\d+\.\d+", self.agent.getUsage())[0])

    def say(self, kind: str, text: str = "") -> None:
        self.out.write((kind + " " + text.replace("\n", " ") + "\n").encode())
        self.out.flush()

    def start(self, xml: str) -> None:
        try:
            mission = self.malmo.MissionSpec(xml, True)
            self.agent.startMission(
                mission, self.pool, self.malmo.MissionRecordSpec(), self.role, self.experiment
            )
        except (RuntimeError, self.malmo.MissionException) as error:
            code = getattr(getattr(error, "details", None), "errorCode", None)
            codes = self.malmo.MissionErrorCode
            kinds = {
                codes.MISSION_INSUFFICIENT_CLIENTS_AVAILABLE: "failed",
                codes.MISSION_SERVER_WARMING_UP: "early",
                codes.MISSION_SERVER_NOT_FOUND: "alone",
            }
            self.say(kinds.get(code, "refused"), getattr(error, "message", str(error)))
        else:
            self.active, self.begun = True, False
            self.say("accepted")

    def report(self) -> None:
        state = self.agent.getWorldState()
        if state.has_mission_begun and not self.begun:
            self.begun = True
            self.say("began")
        for observation in state.observations:
            self.say("observation", observation.text)
        for message in state.mission_control_messages:
            if "<MissionEnded" in message.text:
                self.active = False
                self.say("ended", " ".join(re.findall(r"Status>([^<]+)</", message.text)))
            else:
                self.say("alive")


def read_lines(lines: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        lines.put(line.rstrip("\n"))
    os._exit(0)


def main() -> None:
    relay = Relay(int(sys.argv[1]), *sys.argv[2:])
    lines = queue.Queue()  # type: queue.Queue[str]
    threading.Thread(target=read_lines, args=(lines,), daemon=True).start()
    while True:
        try:
            verb, _, text = lines.get(timeout=POLL_SECONDS if relay.active else None).partition(" ")
        except queue.Empty:
            verb = ""
        if verb == "start":
            relay.start(text)
        elif verb == "send":
            relay.agent.sendCommand(text.replace("\t", "\n"))
        if relay.active:
            relay.report()


if __name__ == "__main__":
    main()

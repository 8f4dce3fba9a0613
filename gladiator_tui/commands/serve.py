import time
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.addresses import DEFAULT_PORT, LAST_PORT, LOOPBACK, Address
from gladiator_tui.commands.options import need_terminal, speed_of
from gladiator_tui.terminal import tell

if TYPE_CHECKING:
    from gladiator_engine.malmo.server.log import LogEntry

MOST_AGENTS = 16
Switch = Annotated[bool, Parameter(show_default=False)]
Rules = Annotated[
    str | None, Parameter(metavar="1.8|1.11.2", help="The version of the game. Default: 1.11.2.")
]
MalmoVersion = Annotated[
    str, Parameter(metavar="VERSION", help="0.20, 0.21 or 0.22 reports what those did, and plays 1.8.")
]
Seed = Annotated[int | None, Parameter(metavar="N", validator=validators.Number(gte=0))]


def serve(
    *,
    port: Annotated[
        int, Parameter(metavar="N", validator=validators.Number(gte=0, lte=LAST_PORT))
    ] = DEFAULT_PORT,
    agents: Annotated[int, Parameter(metavar="N", validator=validators.Number(gte=1, lte=MOST_AGENTS))] = 1,
    host: Annotated[str, Parameter(metavar="ADDRESS")] = LOOPBACK,
    speed: Annotated[str | None, Parameter(metavar="N|max")] = None,
    rules: Rules = None,
    malmo_version: MalmoVersion = "0.37",
    seed: Seed = None,
    headless: Switch = False,
    trace: Switch = False,
) -> int:
    """Play Minecraft's part on a Malmo port, so that a Malmo script fights in the simulator.

    Args:
        port: The port that scripts connect to. With 0, any free one.
        agents: How many games to be, on that port and the next ones. A mission needs one for each agent.
        host: The address to listen on. Malmo has no passwords, so whoever reaches it can run missions.
        speed: A multiple of real time, instead of each mission's MsPerTick. max is 1 ms a tick.
        seed: For the mobs' random choices. Default: a random one.
        headless: Log to standard error instead of showing the fight.
        trace: Log every command and reward too. It implies --headless.
    """
    pace, headless = None if speed is None else speed_of(speed), headless or trace
    if not host.strip():  # which would mean every interface
        raise GladiatorError(f"--host takes an address, such as {LOOPBACK}.")
    if not headless:
        need_terminal("Use --headless to log instead.")
    from gladiator_engine.malmo.server.log import Log
    from gladiator_engine.malmo.server.server import Server
    from gladiator_tui.progress import ProgressBar, stopping_on_signals

    log = Log(_print) if headless else Log()
    address, tracer = Address(host, port), tell if trace else None
    server = Server(
        address,
        log,
        agents=agents,
        rules=rules,
        version=malmo_version,
        speed=pace,
        seed=seed,
        shown=not headless,
        trace=tracer,
    )
    if not headless:
        from gladiator_tui.serving.app import show_server

        return show_server(server)
    with stopping_on_signals(server.stop) as exit_codes:
        with ProgressBar() as bar:
            server.prepare(bar.compiling)
        server.run()
    return exit_codes[0] if exit_codes else 0


def _print(entry: "LogEntry") -> None:
    tell(f"{time.strftime('%H:%M:%S')} {'' if entry.kind == 'info' else f'{entry.kind}: '}{entry.text}")

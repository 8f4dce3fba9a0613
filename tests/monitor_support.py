"""Runs, worker threads and screens for the tests of the worker and of the monitor."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager, contextmanager

from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options
from gladiator_engine.runs.spans import joined

WIDE_BOT = """
learner = { shared = true, trace_decay = 0.8, n = 3 }
reward = { dealt = 15, taken = -10, idle = -1, kill = 50, death = -100, win = 20, closer = 1, bump = -2 }
[features]
distance = {}
eye_distance = {}
health = {}
mob = { labels = ["[b]", "[/x]", "\\u001b[2J", "剣士", "e", "f", "g", "h", "i", "j", "k", "l"] }
was_hit = {}
landed_hit = {}
free_front = {}
free_back = {}
bearing = {}
time = {}
weapon = { measure = "last_action", table = "attack" }
last_move = { measure = "last_action", table = "movement" }
[tables.movement]
features = ["distance", "mob", "health", "last_move", "weapon", "free_front", "bearing", "time"]
[tables.movement.actions]
MOVES
[tables.attack]
features = ["eye_distance", "weapon"]
actions.sword = { item = "sword", attack = "tap", after = ["sword", "fire"] }
actions.draw = { item = "bow", use = true, after = ["sword", "fire", "draw"] }
actions.fire = { after = ["draw"] }
[tables.target]
features = ["health"]
actions = { nearest = { target = "nearest" }, weakest = { target = "weakest" } }
[tables.stance]
features = []
actions = { upright = { crouch = false }, crouch = { crouch = true } }
""".replace("MOVES", "\n".join(f'"move at pace {n}" = {{ move = {n / 8 - 1} }}' for n in range(16)))


def new_run(folder=None, bot="general", played=0, explain=True, game=None, **options):
    run = Run.create(plan_training(bot, Options(seed=1, **options)), folder, explain=explain, game=game)
    while run.series.fights_done < played:
        run.advance(fights=played - run.series.fights_done)
    return run


def logged(folder):
    return joined(list(read_run(folder).log.parts()))


@contextmanager
def working(worker):
    """Whatever the thread raises fails the test."""
    failures = []

    def work():
        try:
            worker.work()
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        wait_until(lambda: failures or worker.snapshot.phase != "compiling")
        yield worker
    finally:
        worker.stop()
        thread.join()
    if failures:
        raise failures[0]


def do(worker, command, *arguments):
    return worker.ask(getattr(worker, command), *arguments).result(timeout=60)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


class Watcher:
    """A user at the screen, who presses keys and reads."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def snapshot(self):
        return self.app.worker.snapshot

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        """In place of what the field holds."""
        self.app.focused.value = text
        await self.pilot.pause(0)

    async def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"it never happened; the screen was:\n{self.text}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def click(self, text, right=0, down=0):
        await self.sees(text)
        await self.pilot.pause()  # a dialog is drawn before it has settled
        y, line = next((y, line) for y, line in enumerate(self.text.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text) + right, y + down))


@asynccontextmanager
async def watching(worker, size=(80, 24)):
    """A run is shown paused."""
    from gladiator_tui.monitor.app import Monitor

    app = Monitor(Worker(worker, speed=1, paused=True, shown=True) if isinstance(worker, Run) else worker)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = Watcher(pilot)
        await user.until(lambda: app.main.snapshot.phase != "compiling", seconds=300)
        yield user
    if app.thread.error:
        raise app.thread.error

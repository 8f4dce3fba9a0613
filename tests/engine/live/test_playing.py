"""A person at the keyboard, with the timing of a real terminal, in the real simulator."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.agents.keyboard import KeyboardAgent
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.playing import PlayWorker, plan_playing
from gladiator_engine.runs.setup import Options
from gladiator_tui.playing.keys import CONTROLS

TICK = 0.05


class Person:
    """Time is the game's own, so nothing waits."""

    def __init__(self, aims=True, **options):
        self.now, self.frames = 0.0, []
        self.worker = PlayWorker(plan_playing(Options(seed=1, **options)), aims)
        self.worker._prepare()
        self.worker._ready = True

    def tap(self, *controls):
        agent = self.worker.series.agent
        assert isinstance(agent, KeyboardAgent)
        agent._clock = lambda: self.now
        for control in controls:
            self.worker.press(control, self.now)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            if self.worker._moment != "over":
                self.now += TICK
                self.worker._tick()
                self.frames.append(self.worker._frame)

    def hold(self, control, seconds):
        self.tap(control)
        self.wait(0.5)
        for _ in range(round((seconds - 0.5) / TICK)):
            self.tap(control)
            self.wait(TICK)

    @property
    def pace(self):
        """Blocks a second."""
        before, now = self.frames[-2].player, self.frames[-1].player
        return math.hypot(now.x - before.x, now.z - before.z) / TICK

    @property
    def actions(self):
        layout, choices = self.worker.series.agent.policy.layout, self.frames[-1].decision.choices
        return {table.actions[one.action] for table, one in zip(layout.tables, choices, strict=True)}


@pytest.fixture
def idle(tmp_path):
    path = tmp_path / "idle.toml"
    path.write_text('learner.rule = "none"\n[tables.legs.actions]\nstand = {}\n')
    return [str(path)]


def test_a_tap_keeps_walking_through_attacks_and_jumps(idle):
    person = Person(versus=idle)
    person.tap("forward")
    person.wait(0.5)
    person.tap("attack")
    person.wait(0.5)
    assert person.pace == pytest.approx(4.3, abs=0.1)
    assert any(frame.player.swing for frame in person.frames)
    person.tap("jump")
    person.wait(0.4)
    assert person.frames[-1].player.y > person.frames[0].player.y + 1
    assert "forward" in person.actions


def test_a_held_key_does_not_stutter_and_stops_when_let_go(idle):
    person = Person(versus=idle)
    person.hold("forward", 1.0)
    assert {frame.decision.choices[0].action for frame in person.frames} == {1}
    person.wait(0.9)
    assert person.pace < 0.05


def test_two_directions_together_make_a_diagonal_and_apart_do_not(idle):
    person = Person(versus=idle)
    person.tap("forward")
    person.hold("left", 0.7)
    assert {"forward", "left"} <= person.actions
    person.tap("attack")  # which ends the repeats, though the keys are still down
    person.wait(0.3)
    assert {"forward", "left"} <= person.actions
    person.tap("right")
    person.wait(0.1)
    assert {"stand", "right"} <= person.actions


def test_sprinting(idle):
    person = Person(versus=idle)
    person.tap("sprint")
    person.wait(1.2)
    assert person.pace == pytest.approx(5.6, abs=0.1)


@pytest.mark.parametrize("way", ["taps", "held", "attack"])
def test_the_bow_shoots_one_full_arrow(idle, way):
    person = Person(versus=idle)
    if way == "held":
        person.hold("bow", 1.3)
    else:
        person.tap("bow")
        person.wait(1.3)
        person.tap("bow" if way == "taps" else "attack")
    assert not any(frame.projectiles for frame in person.frames)
    person.wait(1)
    assert min(frame.mobs[0].life for frame in person.frames) < 17
    assert person.frames[-1].held == ("diamond_sword" if way == "attack" else "bow")


def test_blocking_is_obeyed_or_refused(idle):
    person = Person(versus=idle, rules="1.8")
    person.tap("bow", "block")
    person.wait(0.5)
    assert "blocking" in person.frames[-1].player.marks
    for control, cause in (("block", "needs a shield"), ("axe", "no axe")):
        with pytest.raises(GladiatorError, match=cause):
            Person(versus=idle).tap(control)


@pytest.mark.parametrize("mission", ["duel", "arena"])
def test_a_tap_turns_by_the_same_angle_at_any_turn_speed(mission):
    person = Person(aims=False, mission=mission, mob="zombie")
    start = person.worker._frame
    person.tap("turn_right_far")
    person.wait(0.3)
    person.tap("turn_left", "look_down")
    person.wait(0.4)
    assert (person.frames[-1].yaw - start.yaw) % 360 == pytest.approx(35, abs=1)
    assert person.frames[-1].pitch - start.pitch == pytest.approx(5, abs=1)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    st.booleans(),
    st.lists(
        st.tuples(st.sampled_from(sorted({*CONTROLS.values()} - {"axe"})), st.integers(0, 6)), min_size=20
    ),
)
def test_a_replay_is_the_fight_whatever_was_pressed(aims, presses):
    person = Person(aims, versus=["rusher-perfect"], rules="1.8")
    person.tap("stop")
    person.worker.toggle_aim()  # which must wait for the next fight
    for control, ticks in presses:
        person.tap(control)
        person.wait(ticks * TICK)
    person.tap("stop")
    person.wait(61)
    snapshot = person.worker._describe()
    assert snapshot.score == {person.frames[-1].outcome: 1}
    replayed = snapshot.replays[-1].frames
    for frame in (*person.frames[::15], person.frames[-1]):
        again = replayed[frame.tick - 1]
        assert (again.player, again.mobs) == (frame.player, frame.mobs)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"versus": ["self"]}, "cannot fight yourself"), ({"settings": ["timing.ticks=4"]}, "only the aim")],
)
def test_what_makes_no_sense_is_refused(options, cause):
    with pytest.raises(GladiatorError, match=cause):
        plan_playing(Options(**options))

"""What a bot remembers, is paid and sends, from made-up observations. The kernels run as plain Python."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.features import value_of
from gladiator_engine.bots.fighter import step_at
from gladiator_engine.bots.files import bot_from_data
from gladiator_engine.compiled.records import assign, attach
from gladiator_engine.fights.referee import set_up_referee
from gladiator_engine.fights.scenario import Opponent, Zone
from gladiator_engine.fights.step import end_fight, new_match, respond, start_fight
from gladiator_engine.game import controls as sent
from gladiator_engine.game.items import item_id
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT, TIMEOUT, UNDECIDED, WIN
from gladiator_engine.game.species import mob_kind
from gladiator_engine.game.stage import Placement
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")  # random numbers wrap round on purpose

DUEL = build_scenario(find_mission("duel"), mobs="zombie")
ZOMBIE, SPIDER = mob_kind("zombie"), mob_kind("spider")
HOTBAR = [item_id(name) for name in ("arrow", "iron_sword", "bow", "iron_sword", "iron_axe")]


class Fight:
    """The player stands at x = z = 0.5 and faces +z, with a zombie 4 blocks ahead. It decides every tick."""

    def __init__(self, *actions, scenario=DUEL, features=(), reward=(), timing=(), aim=(), **learner):
        table = {"actions": {f"a{index}": action for index, action in enumerate(actions or [{}])}}
        bot = {
            "tables": {"t": table},
            "features": {name: {} for name in features},
            "reward": dict.fromkeys(reward, 1),
            "timing": {"ticks": 1} | dict(timing),
            "aim": dict(aim),
            "learner": {"alpha": 0, "epsilon": 0} | learner,
        }
        self.agent = TabularAgent(Policy.untrained(bot_from_data(bot)), learning=True)
        self.match = new_match(self.agent.bot, scenario, steps=8, results=1)[0]
        attach(self.match, "learner", self.agent.learner)
        set_up_referee(self.match.referee, scenario, range(len(scenario.lineups)))
        self.fighter = self.match.fighter
        self.memory, self.controls = self.fighter.memory, self.fighter.controls
        self.start()

    def start(self):
        start_fight(self.match)
        self.seen = Observation.new(x=0.5, z=0.5, vy=-0.0784, life=20, clearance=[8] * 4, hotbar=HOTBAR)
        self.mob(x=0.5, z=4.5, life=20, id=1, kind=ZOMBIE)

    def mob(self, slot=0, **changes):
        assign(self.seen.mobs[slot], **changes)
        self.seen.mob_slots = max(self.seen.mob_slots, slot + 1)
        return self

    def tick(self, action=0, **changes):
        """Returns the parts of the latest reward."""
        values = self.agent.policy.values(0)
        values[:] = np.arange(values.shape[1]) == action
        assign(self.seen, **{"tick": self.seen.tick + 1} | changes)
        assert respond(self.match, self.seen) == (self.memory.outcome != UNDECIDED)
        return step_at(self.fighter, self.fighter.next_step - 1).parts[: len(self.agent.bot.reward)].tolist()

    def end(self):
        end_fight(self.match, self.seen, self.match.results[0], 0.0)
        return self.match.results[0]


def test_wounds_are_paid_once_and_added_up():
    parts = ("dealt", "taken", "healed", "idle", "hit", "injury", "late_injury", "kill", "survived")
    fight = Fight(reward=parts)
    assert fight.tick() == [0] * 9  # no decision has earned it
    assert fight.tick() == [0, 0, 0, 1, 0, 0, 0, 0, 1]
    assert fight.mob(life=19.5).tick() == [0.5, 0, 0, 0, 1, 0, 0, 0, 1]
    assert fight.tick(life=19.5) == [0, 0.5, 0, 0, 0, 1, 0, 0, 1]
    assert fight.tick(life=9.5) == [0, 10, 0, 0, 0, 3, 1, 0, 1]
    assert fight.mob(life=20).tick(life=10) == [0, 0, 0.5, 1, 0, 0, 3, 0, 1]
    assert fight.mob(life=0).tick() == [20, 0, 0, 0, 1, 0, 0, 1, 1]
    assert fight.tick(life=0.5) == [0, 9.5, 0, 0, 0, 4, 0, 0, 1]
    assert fight.tick(life=0)[-1] == 0
    result = fight.end()
    assert (result.damage_dealt, fight.memory.total_taken, result.health) == (20.5, 20.5, 0)
    assert (result.fight, result.ticks, result.decisions, result.outcome) == (1, 9, 8, DEATH)
    assert result.reward == 73.5


def test_what_happens_between_decisions_is_paid_at_the_next():
    fight = Fight(reward=("dealt", "taken"), timing={"ticks": 3})
    paid = [fight.mob(life=20 - tick).tick(life=20 - 2 * tick) for tick in range(7)]
    assert (paid[3], paid[6], fight.fighter.next_step) == ([3, 6], [3, 6], 3)


def test_place_and_aim_are_paid_for():
    fight = Fight(reward=("closer", "further", "nearness", "off_aim", "encircled"))
    fight.tick()
    assert fight.mob(z=2.1).tick(yaw=45) == approx([2, -2, 0.84, 0.25, 0], abs=1e-3)
    assert fight.mob(z=30).tick(yaw=-90) == approx([-8, 8, 0, 0.5, 0], abs=1e-3)
    assert fight.mob(1, id=2, x=3.5, z=0.5, life=20).tick() == approx([0, -7, 0.7, 0, 0.25], abs=1e-3)
    assert fight.mob(life=0).mob(1, life=0).tick() == [0, -3, 0, 0, 0]


def test_only_a_sword_makes_a_sword_hit():
    fight = Fight({"item": "sword"}, {"item": "axe"}, reward=["sword_hit"])
    fight.tick()
    assert [fight.tick(), fight.mob(life=19.5).tick(1), fight.mob(life=9).tick()] == [[0], [1], [0]]


@pytest.mark.parametrize(
    ("action", "yaw", "wall"),
    [
        ({"move": 1}, 0, 0),
        ({"strafe": 1}, 0, 1),
        ({"move": -1}, 90, 3),
        ({"step": "north"}, 90, 2),
        ({}, 0, None),
    ],
)
def test_a_bump_is_a_move_towards_a_wall(action, yaw, wall):
    fight = Fight(action, reward=["bump"])
    for side in range(4):
        fight.tick(yaw=yaw, clearance=np.arange(4) != side)
        assert fight.tick(clearance=[1] * 4) == [side == wall]


ENDINGS = ("win", "death", "timeout", "self_destruct")


def test_a_win_waits_for_every_corpse_to_go():
    fight = Fight(reward=ENDINGS, scenario=replace(DUEL, lineups=(DUEL.lineups[0] * 2,)))
    for change in ({}, {"life": 0}, {"id": 0}, {"id": 2, "life": 5}, {"life": 0}):
        assert fight.mob(**change).tick() == [0, 0, 0, 0]
    assert fight.mob(id=0).tick() == [1, 0, 0, 0]
    assert (fight.end().outcome, fight.memory.kills) == (WIN, 2)


@pytest.mark.parametrize(("life", "paid", "kills"), [(0, [1, 0, 0, 0], 1), (0.5, [0, 0, 1, 0], 0)])
def test_at_the_time_limit_a_corpse_is_a_kill(life, paid, kills):
    fight = Fight(reward=ENDINGS, scenario=replace(DUEL, time_limit=3))
    assert fight.tick() == fight.mob(life=life).tick() == [0, 0, 0, 0]
    assert (fight.tick(), fight.end().kills) == (paid, kills)


@pytest.mark.parametrize(
    ("life", "outcome", "paid"), [(0.5, SELF_DESTRUCT, [0, 0, 0, 1]), (0, DEATH, [0, 1, 0, 0])]
)
def test_a_blast_has_two_ticks_to_be_felt_in_every_fight(life, outcome, paid):
    fight = Fight(reward=ENDINGS)
    for _ in range(2):
        fight.tick(tick=10 * fight.match.fights_done + 1)
        assert fight.mob(id=0, life=0.5).tick() == fight.tick() == [0, 0, 0, 0]
        assert (fight.tick(life=life), fight.end().outcome, fight.memory.total_dealt) == (paid, outcome, 0)
        fight.start()


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(("offset", "ends"), [(-2.1, False), (-2, True), (3, True), (3.1, False)])
def test_a_zone_reaches_as_far_as_its_radius(axis, offset, ends):
    fight, place = Fight(scenario=replace(DUEL, zones=(Zone((10, 20, 30, 11, 21, 31), 2),))), [10, 20, 30]
    place[axis] += offset
    fight.tick(**dict(zip("xyz", place, strict=True)))
    assert fight.memory.outcome == (TIMEOUT if ends else UNDECIDED)


@pytest.mark.parametrize("rest", [0, 5])
def test_a_mob_that_has_gone_is_summoned_once_and_away_from_the_player(rest):
    places = tuple(Placement(x, 0, z) for x, z in ((2.5, -1.5), (0.5, 9), (-9, 0.5)))
    lineups = ((Opponent(SPIDER, places), Opponent(ZOMBIE, places)),)
    fight = Fight(scenario=replace(DUEL, lineups=lineups, respawn=True, keep_away=2), timing={"rest": rest})
    summoned = set()
    for mob in range(1, 13):
        fight.mob(id=mob, life=0).tick(tick=fight.seen.tick + 9)
        assert not fight.controls.sent & sent.SUMMON
        fight.mob(id=0).tick()
        assert fight.controls.sent == (sent.SUMMON if rest else sent.SUMMON | sent.TURN | sent.PITCH)
        assert (fight.fighter.next_decision, fight.memory.kills) == (fight.seen.tick + 1 + rest, mob)
        summoned.add(fight.controls.summon[["kind", "x", "z"]].item())
    assert summoned == {(ZOMBIE, 0.5, 9), (ZOMBIE, -9, 0.5)} and fight.memory.outcome == UNDECIDED


def test_lineups_take_turns():
    fight, met = Fight(scenario=build_scenario(find_mission("duel"), mobs="zombie,spider,wolf")), []
    for _ in range(4):
        met.append((fight.match.referee.opening[0].kind, fight.end().mob))
        fight.start()
    assert met == [(ZOMBIE, 0), (SPIDER, 1), (mob_kind("wolf"), 2), (ZOMBIE, 0)]


def test_an_action_sends_its_inputs_and_the_next_resets_them():
    inputs = {"move": 0.5, "strafe": -1, "turn": 0.25, "pitch": -0.75, "jump": True, "crouch": True}
    fight = Fight(inputs, {"step": "west"}, {"jump": True}, aim={"yaw": False, "pitch": False})
    fight.tick()
    assert fight.controls[list(inputs)].item() == tuple(inputs.values())
    fight.tick(1)
    assert fight.controls[[*inputs, "step_x", "step_z"]].item() == (0, 0, 0, 0, False, False, -1, 0)
    fight.tick(2)
    assert fight.controls[["jump", "crouch"]].item() == (True, False)


def test_an_item_is_the_first_of_its_use_if_there_is_one():
    fight, slots = Fight(*({"item": item} for item in ("sword", "bow", "shield", "hand"))), []
    for action in range(4):
        fight.tick(action)
        slots.append((fight.controls.sent & sent.HOTBAR != 0, fight.controls.slot, fight.memory.slot))
    assert slots == [(True, 1, 1), (True, 2, 2), (False, 2, 2), (True, 5, 5)]


def test_the_charge_starts_again_at_a_click_or_a_change_of_item():
    actions = ({}, {"attack": "tap"}, {"item": "bow", "use": True}, {"use": True, "attack": "tap"})
    fight, history = Fight(*actions, {"item": "sword", "use": True}, features=["charge"]), []
    for action in (0, 1, 0, 2, 2, 3, 4, 0):
        fight.tick(action)
        history.append(fight.memory.history[["swung_at", "using", "using_since"]].item())
    assert history == [(0, 0, 0), (2, 0, 0), (2, 0, 0), *[(4, 1, 4)] * 3, (7, 1, 7), (7, 0, 7)]


@pytest.mark.parametrize(("action", "height"), [(0, 0.5 * 1.95), (1, 1.95)])
def test_the_pitch_comes_to_rest_on_the_height_for_the_weapon(action, height):
    fight = Fight({"item": "sword"}, {"item": "bow"}).mob(x=3.5, y=7)
    rate, on_its_way, pitch = DUEL.stage.players[0].turn_speed / 20, 0.0, 0.0
    for _ in range(12):
        fight.tick(action, pitch=pitch, y=6)
        pitch, on_its_way = pitch + on_its_way, fight.controls.pitch * rate
    assert pitch == approx(np.degrees(np.arctan2(1.62 - 1 - height, 5)), abs=0.02)


@pytest.mark.parametrize("drawn", [0, 2, 10, 30])
def test_a_predicted_arrow_meets_a_mob_that_keeps_its_course(drawn):
    """Against the flight of an arrow, tick by tick."""
    aim = {"predict": True, "full_turn_at": 360, "sight_delay": 3}
    fight = Fight({"item": "bow"}, {"item": "bow", "use": True}, aim=aim)
    distance = 2 if drawn == 2 else 12
    pace = distance / 100
    for tick in range(-35, 1):
        fight.mob(x=0.5 + pace * tick, z=0.5 + distance + pace * tick / 2).tick(int(tick > -drawn))
    power = min(1, ((drawn or 20) / 20) ** 2 / 3 + (drawn or 20) / 30)
    yaw, pitch = np.radians([fight.controls.turn * 360, fight.controls.pitch * 360])
    speed = (
        3
        * max(0.1, power)
        * np.array([-np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    )
    course, arrow, mob = np.array([pace, 0, pace / 2]), np.array([0, 1.62, 0]), np.array([0, 1.95, distance])
    mob, misses = mob + course * (2 + 3), []
    for _ in range(14):
        misses += [np.linalg.norm(arrow - mob + (speed - course) * share) for share in np.linspace(0, 1, 200)]
        arrow, mob, speed = arrow + speed, mob + course, speed * 0.99 - [0, 0.05, 0]
    assert min(misses) < (0.6 if drawn == 2 else 0.15)


def test_a_lagging_action_is_carried_out_at_the_next_decision():
    fight, moves = Fight({"move": 1}, {"move": -1}, timing={"action_lag": True}), []
    for action in (1, 0, 1):
        fight.tick(action)
        moves.append(fight.controls.move if fight.controls.sent & sent.MOVE else None)
    assert moves == [None, -1, 1]


def test_a_state_is_made_of_bins_that_include_their_tops():
    fight = Fight(features=("health", "distance"))
    for life, z, state in [(5, 2, 0), (5.5, 2, 6), (15, 2.1, 13), (20, 13, 23)]:
        fight.mob(z=z).tick(life=life)
        assert fight.fighter.picks[fight.fighter.next_step - 1].state == state


def test_nothing_is_remembered_from_the_fight_before():
    actions = ({}, {"item": "bow", "use": True, "target": "weakest", "move": 1})
    used, fresh = (Fight(*actions, features=["charge"]) for _ in range(2))
    used.mob(1, id=2, life=3).mob(2, id=3, life=3).mob(3, id=4, life=3).tick(1, clearance=[0] * 4)
    used.mob(life=0).mob(1, id=0).mob(2, life=0).tick(1, life=5, x=3)
    used.mob(id=0).mob(3, life=0).tick(life=0)
    used.end()
    used.start()
    memory = used.memory
    assert (memory.outcome, memory.life, memory.target, memory.target_id) == (UNDECIDED, 20, -1, 0)
    assert not (memory.bumped or used.fighter.aiming.tick or used.controls.sent or memory.mobs["id"].any())
    for fight in (used, fresh):
        fight.tick()
    for name in set(memory.dtype.names) - {"mobs", "departed", "history"}:
        assert np.array_equal(memory[name], fresh.memory[name]), name
    same = ["tick", "swung_at", "using", "slowed", "ailing_until"]
    assert used.memory.history[same] == fresh.memory.history[same]
    assert used.memory.history.mobs[0] == fresh.memory.history.mobs[0]


def test_charge_and_draw_count_ticks():
    fight = Fight({"item": "bow", "use": True}, features=("charge", "draw"))
    fight.tick(tick=10)
    fight.tick(tick=17)
    assert [value_of(feature, fight.memory, fight.seen) for feature in fight.fighter.features] == [7, 7]


def test_a_share_of_decisions_comes_late_and_differently_in_each_fight():
    fight, late = Fight(timing={"late_share": 0.25}), []
    for _ in range(2):
        for _ in range(150):
            fight.tick(tick=max(1, fight.fighter.next_decision))
            late.append(fight.fighter.next_decision - fight.seen.tick - 1)
        fight.end()
        fight.start()
    assert np.mean(late) == approx(0.25, abs=0.06) and late[:150] != late[150:]


def test_any_of_sixteen_actions_can_be_chosen_and_an_only_choice_is_not_exploring():
    fight = Fight(*[{}] * 16)
    for action in range(16):
        fight.tick(action)
        assert fight.memory.last_actions[0] == action
    for actions, explored in (([{}, {}], True), ([{"after": ["a0"]}, {"after": ["a1"]}], False)):
        fight = Fight(*actions, epsilon=1)
        fight.tick()
        assert fight.fighter.picks[0].explored == explored


def test_an_update_is_explained():
    fight = Fight(reward=["survived"], alpha=0.5, gamma=0.5, n=2)
    fight.agent.learner[0].explains = True
    for _ in range(3):
        fight.tick()
    pick = fight.fighter.picks[2]
    assert pick[["updated", "steps_back", "before", "target", "after"]].item() == (True, 2, 1, 1.75, 1.375)
    assert pick.cells[0].item() == (1.375, 1)


@pytest.mark.parametrize(("every", "turns"), [("tick", [1, 1, 1, 1]), ("decision", [1, 0, 0, 1])])
def test_the_aim_turns_as_often_as_it_is_told(every, turns):
    fight = Fight(timing={"ticks": 3}, aim={"every": every})
    assert [fight.tick() or fight.controls.sent & sent.TURN != 0 for _ in turns] == turns


@pytest.mark.parametrize(
    ("key", "pace", "life", "baby"),
    [
        ("zombie", 0.26, 20, True),
        ("zombie_pigman", 0.26, 20, True),
        ("zombie", 0.2, 20, False),
        ("spider", 0.26, 20, False),
        ("zombie", 0.26, 19, False),  # a blow may have thrown it
    ],
)
def test_a_baby_is_taken_to_be_half_the_size_and_the_next_mob_is_not(key, pace, life, baby):
    fight = Fight(features=["reach"]).mob(kind=mob_kind(key), z=9)
    fight.tick(tick=100)
    size = np.array([fight.memory.target_height, fight.memory.history.target_half_width])
    for tick in range(1, 10):
        fight.mob(z=9 - pace * tick, life=life).tick()
    assert [fight.memory.target_height, fight.memory.history.target_half_width] == approx(size / (1 + baby))
    fight.mob(id=2).tick()
    assert (fight.memory.target_height, fight.memory.history.mobs[0].vz) == (size[0], 0)


def test_a_fight_depends_only_on_its_number():
    places = tuple(Placement(x, 0, 9) for x in range(8))
    scenario = replace(DUEL, lineups=(DUEL.lineups[0], (Opponent(SPIDER, places),) * 4))
    plays = []
    for earlier_ticks in (1, 5):
        fight = Fight({}, {}, scenario=scenario, timing={"late_share": 0.5}, epsilon=1)
        for ticks in (earlier_ticks, 20):
            play = fight.match.referee.opening[:4][["kind", "x"]].tolist()
            for _ in range(ticks):
                fight.tick()
                play.append((fight.fighter.next_decision, fight.memory.last_actions[0]))
            assert fight.end().decisions == fight.fighter.next_step - fight.fighter.first_step - 1
            fight.start()
        plays.append(play)
    assert plays[0] == plays[1] and {kind for kind, _ in plays[0][:4]} == {SPIDER}


@pytest.mark.parametrize("rule", ["q-learning", "expected-sarsa", "sarsa", "none"])
def test_each_rule_learns_once_from_each_decision(rule):
    fight = Fight(rule=rule)
    for _ in range(4):
        fight.tick()
    assert fight.agent.policy.visits(0).sum() == (0 if rule == "none" else 3)


def test_a_mob_is_not_summoned_again_unless_the_mission_says_so():
    fight = Fight(scenario=replace(DUEL, lineups=(DUEL.lineups[0] * 2,)))
    fight.mob(life=0).tick()
    fight.mob(id=0).tick()
    assert not fight.controls.sent & sent.SUMMON

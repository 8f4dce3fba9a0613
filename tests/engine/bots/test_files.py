"""The reader refuses with a message, and whatever it accepts is safe to run."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import Phase, assume, example, given, settings
from hypothesis import strategies as st

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.definition import (
    MAX_ACTIONS,
    MAX_BINS,
    MAX_FEATURES,
    MAX_N,
    MAX_REWARD_PARTS,
    MAX_TABLES,
)
from gladiator_engine.bots.features import MEASURES
from gladiator_engine.bots.files import bot_from_data, bot_to_data, bot_to_toml, load_bot, with_settings
from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.bots.state import Cell
from gladiator_engine.compiled.records import attach
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.step import respond

CHAMPION = built_in_bots()["champion"].read_text("utf-8")


@pytest.mark.parametrize("name", built_in_bots())
def test_a_built_in_bot_survives_being_written_out(name, tmp_path):
    (path := tmp_path / "copy.toml").write_text(bot_to_toml(load_bot(name)), "utf-8")
    assert load_bot(str(path)) == load_bot(name)


def test_a_file_from_windows_is_the_same_bot(tmp_path):
    text = CHAMPION.replace("[learner]", "[Learner]").replace('"q-learning"', '"Q-Learning"')
    (path := tmp_path / "champion.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_bot(str(path)) == load_bot("champion")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("alfa=1", "Did you mean 'alpha'"),
        ("rule=sarssa", "Did you mean 'sarsa'"),
        ("reward.delt=1", "Did you mean 'dealt'"),
        ("features.fuze={}", "Did you mean 'fuse'"),
        ('tables.attack.rewards=["delt"]', "Did you mean 'dealt'"),
        ('tables.attack.features=["helth"]', "Did you mean 'health'"),
        ("gamma=1.1", "learner.gamma"),
        ("gamma=nan", "learner.gamma"),
        ("reward.dealt=inf", "reward"),
        ("features.health.up_to=[1, nan]", "features.health.up_to"),
        ("features.health.up_to=[2, 2]", "must rise"),
        ("tables.attack.actions.fire.turn=1", "aim.yaw = false"),
        ('tables.attack.actions.fire.after=["draw 4"]', "no action may follow"),
    ],
)
def test_a_mistake_is_named(setting, message):
    with pytest.raises(GladiatorError, match=message):
        with_settings(load_bot("general"), [setting])


def test_a_file_without_actions_is_told_what_it_needs(tmp_path):
    (path := tmp_path / "empty.toml").touch()
    with pytest.raises(GladiatorError, match=r"empty\.toml.*\[tables\.NAME\.actions\]"):
        load_bot(str(path))


def places_in(data, above=()):
    for key, value in data.items():
        yield (*above, key)
        if isinstance(value, dict):
            yield from places_in(value, (*above, key))


WORDS = st.sampled_from(["", "draw", "mob", "attack", "nan", "1e999", "bow", "up_to", "actions"])
JUNK = st.recursive(
    st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=4) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=400)
@given(st.sampled_from(list(places_in(bot_to_data(load_bot("champion"))))), JUNK)
def test_any_value_anywhere_is_taken_or_refused_with_a_message(fighter_of, place, junk):
    data = part = bot_to_data(load_bot("champion"))
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = junk
    with suppress(GladiatorError):
        assert len(fighter_of(bot_from_data(data)).tables) >= 1


@settings(max_examples=150)
@given(st.integers(0, len(CHAMPION)), st.integers(0, 40), st.binary(max_size=6))
def test_a_damaged_file_is_taken_or_refused_with_a_message(tmp_path_factory, start, length, filling):
    content, path = CHAMPION.encode(), tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_bytes(content[:start] + filling + content[start + length :])
    try:
        assert load_bot(str(path)).tables
    except GladiatorError as error:
        assert "damaged.toml" in str(error)


def some(**options):
    return st.fixed_dictionaries({}, optional=options)


def between(low, high):
    return st.sampled_from([low, high, 5e-324]) | st.floats(low, high)


def one_of(words):
    return st.sampled_from(words.split())


SHARE, INPUT, FLAG = between(0, 1), between(-1, 1), st.booleans()
LEARNER = some(
    rule=one_of("q-learning sarsa expected-sarsa none"),
    n=st.sampled_from([1, 2, MAX_N]),
    visit_boost=between(0, 1e6),
    shared=FLAG,
    **dict.fromkeys(["alpha", "alpha_decay", "alpha_floor", "gamma", "trace_decay", "epsilon"], SHARE),
)
TIMING = some(ticks=st.sampled_from([1, 2, 1200]), late_share=SHARE, action_lag=FLAG, rest=st.integers(0, 9))
AIM = some(
    every=one_of("tick decision"),
    full_turn_at=between(0, 3600),
    eye=between(0, 16),
    sight_delay=between(0, 20),
    bow_height=between(0, 2),
    heights=some(zombie=between(0, 16)),
    predict=FLAG,
    corpses=FLAG,
)
ACTION = some(
    **dict.fromkeys(["move", "strafe", "turn", "pitch"], INPUT),
    **dict.fromkeys(["jump", "crouch", "use"], FLAG),
    attack=one_of("tap hold release"),
    item=one_of("sword axe bow shield hand"),
    step=one_of("south west north east"),
    target=one_of("nearest weakest same next"),
    side=one_of("front right back left"),
)
EDGES = st.lists(between(-1e6, 1e6), max_size=3, unique=True).map(sorted) | st.just([*range(MAX_BINS - 1)])


@st.composite
def bots(draw):
    measures = draw(st.lists(st.sampled_from(list(MEASURES)), max_size=MAX_FEATURES, unique=True))
    tables, aim = {}, draw(AIM) | {"yaw": draw(FLAG), "pitch": draw(FLAG)}
    automatic = {"turn": aim["yaw"], "pitch": aim["pitch"]}
    for name in "abcd"[: draw(st.integers(1, MAX_TABLES))]:
        kinds = draw(st.lists(ACTION, min_size=1, max_size=3))
        kinds = [{key: value for key, value in kind.items() if not automatic.get(key)} for kind in kinds]
        count, chained = draw(st.sampled_from([1, 3, MAX_ACTIONS])), draw(FLAG)
        actions = {
            str(index): kinds[index % len(kinds)] | {"after": [str((index - 1) % count)] * chained}
            for index in range(count)
        }
        used = draw(st.permutations(measures))[:2]
        tables[name] = {"actions": actions, "features": used, "sticky": draw(FLAG)}
    return {
        "features": {name: {"up_to": draw(EDGES), "table": list(tables)[-1]} for name in measures},
        "reward": draw(
            st.dictionaries(st.sampled_from(list(REWARDS)), between(-1e6, 1e6), max_size=MAX_REWARD_PARTS)
        ),
        **{"tables": tables, "aim": aim, "learner": draw(LEARNER), "timing": draw(TIMING)},
    }


def everything(measures):
    actions = {"draw": {"item": "bow", "use": True, "move": 1}, "next": {"target": "next", "attack": "tap"}}
    table = {"actions": actions, "features": []}
    return {
        "features": {name: {} for name in measures},
        "tables": dict.fromkeys("abcd", table),
        "reward": dict.fromkeys(list(REWARDS)[len(measures) % 2 :: 2], 1e6),
        "learner": {"shared": True, "alpha": 1, "gamma": 1, "epsilon": 0.5},
        "aim": {"predict": True, "full_turn_at": 5e-324},
    }


@settings(max_examples=60, phases=[Phase.explicit, Phase.generate])
@given(bots(), one_of("duel arena horde"), one_of("zombie ghast creeper+witch blaze+spider"))
@example(everything(list(MEASURES)[:23]), "horde", "creeper+witch")
@example(everything(list(MEASURES)[23:47]), "duel", "ghast")
@example(everything(list(MEASURES)[-24:]), "duel", "blaze+spider")
def test_no_accepted_bot_crashes_strays_or_makes_nan(series_of, data, mission, mobs):
    series = series_of(data, mission=mission, mobs=mobs, armed=True, jitter=True)
    assume(series.agent.policy.layout.size < 1 << 18)
    padded = np.zeros(len(series.agent.policy.cells) + 64, Cell.dtype)
    attach(series.agent.learner[0], "cells", padded[32:-32])

    # As plain Python the kernels check every index, so a twin is shown the same observations.
    series.advance(ticks=1)
    twin = series_of(data, mission=mission, mobs=mobs, armed=True, jitter=True)
    twin.advance(ticks=1)
    with np.errstate(over="ignore", under="ignore", divide="raise", invalid="raise"):
        for _ in range(25):
            if len(series.advance(ticks=5)) or respond(twin.match, series.game.seen):
                break

    rows, seen = series.advance(ticks=5000), series.game.seen
    assert np.isfinite([seen.x, seen.y, seen.z, seen.yaw, seen.pitch, *rows["reward"]]).all()
    assert np.isfinite(padded["value"]).all() and not padded["visits"][np.r_[:32, -32:0]].any()
    for index, table in enumerate(series.agent.policy.layout.tables):
        picks = series.fighter.picks[index :: len(series.fighter.tables)]
        assert picks["state"].min() >= 0 and picks["state"].max() < table.states
        assert picks["action"].max() < len(table.actions)


def test_a_file_with_carriage_returns_alone_is_read(tmp_path):
    (tmp_path / "general.toml").write_text(
        built_in_bots()["general"].read_text("utf-8"), "utf-8", newline="\r"
    )
    assert load_bot(str(tmp_path / "general.toml")) == load_bot("general")

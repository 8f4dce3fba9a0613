import shutil
from pathlib import Path

import numpy as np
import pytest

from gladiator_engine.live.following import Follower
from gladiator_engine.live.replay_files import ReplayWorker
from gladiator_engine.live.worker import Worker
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from tests.malmo_support import make_mission, serving
from tests.monitor_support import logged, new_run, watching


async def test_tuning_is_checked_applied_and_kept_on_resume():
    async with watching(new_run(Path("r"), played=5)) as user:
        await user.press("t")
        await user.type("7")
        await user.press("enter")
        await user.sees("alpha=7", "<= 1")
        await user.type("0.5")
        await user.click("taken", right=16)
        await user.sees("Each health point that the player loses")
        await user.type("-30")
        await user.click("the mission's")
        await user.type("spidr")
        await user.press("enter")
        await user.sees("Did you mean 'spider'?")
        assert not user.snapshot.changes
        await user.type("spider")
        await user.click("Apply")
        await user.until(lambda: user.app.screen is user.app.main)
        await user.press(".")
        await user.sees("Sp spider")
    async with watching(Run.resume(Path("r"), explain=True)) as user:
        await user.press("4")
        await user.sees("reward.taken=-30 at 6", "alpha=0.5 at 6", "mob=spider at 6")
        assert (user.snapshot.policy.bot.learner.alpha, user.snapshot.setup.mobs) == (0.5, "spider")


@pytest.mark.parametrize("width", [80, 50])
async def test_tuning_shows_each_number_whole(width):
    settings = ["epsilon=0.0000193264123", "epsilon_decay=0.9999999", "reward.self_destruct=-123456.75"]
    async with watching(new_run(settings=settings), size=(width, 44)) as user:
        await user.sees("ε 1.9e-5")
        await user.press("t")
        await user.sees("≈1.9326e-5", "0.9999999", "-123456.75")
        await user.press("enter")
        await user.until(lambda: user.app.screen is user.app.main)
        assert not user.snapshot.changes


async def test_new_opponents_bring_their_own_notes():
    Path("day.xml").write_text(
        make_mission(conditions="<Time><StartTime>6000</StartTime></Time>").xml, "utf-8"
    )
    async with watching(new_run(mission="day.xml", mob="creeper")) as user:
        assert not any("burn" in note for note in user.snapshot.notes)
        await user.press("t")
        await user.click("mobs", right=8)
        await user.type("skeleton")
        await user.press("enter")
        await user.sees("notes", "burn")


async def test_a_run_started_from_inside_takes_the_rules_of_minecraft():
    with serving(rules="1.8") as server:
        run = new_run(Path("r"), game=MalmoSettings.parse(str(server.address)))
        async with watching(Worker(run, speed=1, shown=True)) as user:
            await user.sees("of 84")
            await user.press("n")
            await user.click("champion-arena")
            await user.click("Watch it trained")
            await user.sees("WATCHING", "champion-arena-")
            assert user.snapshot.setup.rules == "1.8"


async def test_a_run_whose_folder_is_gone_says_where_it_saves():
    async with watching(run := new_run(Path("r"), played=3)) as user:
        shutil.rmtree("r")
        await user.press("s")
        await user.until(lambda: run.notice)
        await user.sees("notes", run.notice[:40])


async def test_going_back_to_a_policy_keeps_the_newer_one():
    async with watching(Worker(new_run(Path("r"), played=5), fights=50, paused=True, shown=True)) as user:
        await user.press("p")
        await user.type("../early")
        await user.press("enter")
        await user.sees("cannot name a policy")
        await user.type("early")
        await user.press("enter")
        await user.sees("early.policy")
        await user.press("space")
        await user.sees("DONE")
        newer = user.snapshot.policy.copy()
        await user.press("p")
        await user.sees("s ago")
        await user.until(lambda: user.app.screen.query_one("OptionList").option_count)
        await user.press("down", "enter")
        await user.sees("Went back to early", "kept as fight-55")
    assert np.array_equal(
        load_policy(Path("r")).policy.cells, load_policy(Path("r/policies/early.policy")).policy.cells
    )
    assert np.array_equal(load_policy(Path("r/policies/fight-55.policy")).policy.cells, newer.cells)


async def test_a_replay_is_played_scrubbed_exported_and_opened_again():
    async with watching(
        Worker(new_run(Path("r"), "dumb", mob="witch", count=4), fights=30, shown=True)
    ) as user:
        await user.sees("DONE")
        await user.press("r")
        await user.sees("last death", "best fight", "recent")
        await user.press("enter")
        await user.sees("REPLAY", "replay · last death", "playing")
        await user.press("end")
        await user.sees("death by", "paused")
        await user.press("home", "right", "right", "left")
        await user.sees("0.10 /", "decision 1")
        await user.press(".", ".", ",")
        await user.sees("0.25 /", "decision 2")
        await user.click("replay · last death", right=26, down=1)
        await user.until(
            lambda: 0.4 < user.snapshot.position.index / len(user.snapshot.position.replay.frames) < 0.6
        )
        await user.press("e")
        await user.sees("Saved the replay as")
        await user.press("escape")
        await user.sees("DONE")
    async with watching(ReplayWorker(next(Path("r/replays").iterdir()), paused=True)) as user:
        await user.sees("REPLAY", "Wi", "0.05 /", "movement")
        await user.press("end", "s", "escape")
        await user.sees("death by", "no run behind it")


async def test_another_run_is_started_or_resumed_from_inside():
    async with watching(new_run(Path("runs/first"), played=7)) as user:
        await user.press("n", "down", "down", "down")
        await user.click("gladiator-discrete")
        await user.sees("steps from block to block")
        await user.click("the bot's own", down=3)
        await user.click("Watch it trained")
        await user.sees("has to be trained first")
        await user.click("the mission's")
        await user.type("wolf")
        await user.press("enter")
        await user.sees("gladiator-discrete", "Wo", "TRAINING")
        assert user.snapshot.setup.mission.name == "creeper"
        assert read_run(Path("runs/first")).progress.fights == 7
        await user.press("n")
        await user.click("the mission's")
        await user.type("spider")
        await user.click("7 fights")
        await user.sees("general · duel", "fight 8", "Sp spider")
    assert len(list(Path("runs").iterdir())) == 2


async def test_a_followed_run_is_read_only():
    with new_run(Path("r"), played=60) as run:
        run.checkpoint()
        async with watching(Follower(Path("r"))) as user:
            await user.sees("FOLLOWING", "fight 60", "last 50 fights", "arena · demo")
            await user.press("+")
            await user.sees("Another process is training this run")
            run.close()
            await user.sees("Its training has stopped")


async def test_in_minecraft_a_pause_waits_and_greedy_fights_are_unlogged_and_replays_work():
    with serving() as server:
        run = new_run(Path("r"), mob="witch", game=MalmoSettings.parse(str(server.address)))
        async with watching(Worker(run, speed=4, shown=True)) as user:
            await user.sees("in Minecraft", "Wi witch", "of 84", "by the wall clock")
            await user.press("space")
            await user.sees("PAUSING", "cannot pause")
            await user.until(lambda: user.snapshot.phase == "paused")
            learned = user.snapshot.policy.copy()
            await user.press("]", "g")
            await user.sees("greedy demo")
            await user.press("space")
            await user.until(lambda: user.snapshot.phase == "paused")
            assert user.snapshot.fights_done == 1 and np.array_equal(
                user.snapshot.policy.cells, learned.cells
            )
            await user.press("r", "enter", "end")
            await user.sees("REPLAY", "after")
    assert len(logged(Path("r"))) == 1 and read_run(Path("r")).progress.epsilon == 0.2

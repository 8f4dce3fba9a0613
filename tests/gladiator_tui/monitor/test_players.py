"""The screen with several players, and with a person among them."""

from gladiator_engine.live.playing import PlayWorker, plan_playing
from gladiator_engine.live.replay_files import load_replay
from gladiator_engine.runs.setup import Options
from gladiator_tui.playing.app import PlayApp
from tests.monitor_support import Watcher, new_run, watching


async def test_a_person_loses_and_saves_the_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = PlayApp(PlayWorker(plan_playing(Options(mission="pit", rules="1.8", seed=1)), speed=4))
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        user = Watcher(pilot)
        await user.until(lambda: "READY" in user.text, seconds=300)
        await user.press("m")
        await user.sees("aim off", "What rusher is thinking", "▶ sprint")
        await user.press("X", "q")
        await user.sees("PAUSED")
        await user.press("x")
        await user.sees("YOU DIED", "won 0 · lost 1")
        await user.press("j", "r", "enter")
        await user.sees("REPLAY", "What rusher is thinking")
        await user.press("e")
        await user.sees("Saved the replay")
        await user.press("enter")
        await user.sees("READY", "won 0 · lost 1")
    assert not app.thread.error
    assert load_replay(tmp_path / "replays" / "fight-1.replay")[0].outcome == "death"


async def test_a_key_gives_the_panels_to_the_other_side(tmp_path):
    async with watching(new_run(tmp_path / "run", versus=["rusher"], played=2), (120, 40)) as user:
        await user.press(".", ".", "3", "m", "up", "x", "right", "1")
        await user.sees("Pl rusher", "i other side")
        assert "recharge" not in user.text
        await user.press("i")
        await user.sees("other side: rusher", "@  rusher", "Pl your bot", "recharge")
        for tab in "23":
            await user.press(tab)
            await user.sees("recharge")
        await user.press("4", "5", "i", "1")
        await user.sees("@  you")


async def test_self_play_plots_the_rating(tmp_path):
    run = new_run(tmp_path / "run", versus=["self"], played=1)
    while len(run.ratings) < 2:
        run.advance(fights=200)
    async with watching(run) as user:
        await user.sees(f"rating {run.ratings[-1].elo:,.0f}")
        await user.press("4")
        await user.sees("[rating]", "rating (Elo)")

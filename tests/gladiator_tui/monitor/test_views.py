"""Zooming, enlarging, the other views of the arena, and what shows while the first fight runs."""

import re
import zipfile
from pathlib import Path

import msgspec

from gladiator_engine.live.replay_files import save_replay
from gladiator_engine.pictures.frames import picture_of
from gladiator_tui.monitor.panels.arena import ArenaPanel
from tests.monitor_support import new_run, watching


async def play(user, decisions):
    for _ in range(decisions):
        before = user.snapshot.frame
        await user.press(".")
        await user.until(lambda: user.app.main.snapshot.frame not in (before, None))  # noqa: B023


async def test_v_shows_the_renderers_pictures_and_z_zooms_the_map():
    async with watching(new_run(mob="zombie")) as user:
        await play(user, 1)
        await user.press("z")
        await user.sees("close up")
        await user.press("z")
        await user.sees("whole room", "Zo", "▀▀▀▀")
        arena = user.app.main.tab.query_one(ArenaPanel)
        for view, name in (("first", "first person"), ("behind", "from behind")):
            await user.press("2", "v")  # which has no room for an arena
            await user.until(lambda: f"{name} ─" in user.text, seconds=300)  # noqa: B023
            width, height = arena.size
            picture = picture_of(user.snapshot.stage, user.snapshot.frame, view, width, 2 * height)
            for x, y in ((0, 0), (width // 2, height // 2), (width - 1, height - 1)):
                style = arena.screen.get_style_at(arena.content_region.x + x, arena.content_region.y + y)
                shown = [style.color.triplet, style.bgcolor.triplet]
                assert abs(picture[2 * y : 2 * y + 2, x].astype(int) - shown).max() < 8
        await user.press("v")
        await user.sees("@↑")


async def test_any_panel_can_be_enlarged_and_the_tab_comes_back_as_it_was():
    def panels():
        return re.findall(r"╭─ (.+?) ─", user.text)

    async with watching(new_run(played=3), size=(120, 40)) as user:
        await play(user, 1)
        for tab in "12345":
            await user.press(tab)
            await user.pilot.pause(0.05)
            before, seen = panels(), []
            for _ in before:
                await user.press("b")
                await user.until(lambda: len(panels()) == 1 and panels() != seen[-1:])  # noqa: B023
                assert re.search(r"^╭.{118}╮$", user.text, re.MULTILINE)
                seen += panels()
            await user.press("b")
            await user.until(lambda: panels() == before)  # noqa: B023
        await user.click("health ─")
        await user.until(lambda: panels() == ["health"])
        await user.press("escape")
        await user.until(lambda: panels() == before)


async def test_the_first_fight_fills_the_tabs_about_the_run():
    async with watching(
        new_run(bot="gladiator", mob="zombie", mission="duel", settings=["epsilon=1"])
    ) as user:
        while user.snapshot.frame is None or user.snapshot.frame.mobs[0].life == 20:
            await play(user, 1)
        for tab in "145":
            await user.press(tab)
            await user.sees("this fight", "hit zombie −", "reward +")


async def test_the_cursor_shows_any_states_values_and_c_colours_by_action():
    async with watching(new_run(bot="novice", mob="witch", played=200)) as user:
        await user.press("3", "j", "l", "l", "l")
        await user.sees("◆ close", "◆ full", "as held", "◂")
        assert all(f"{value:.1f}" in user.text for value in user.snapshot.policy.values(0)[1 * 3 + 2])
        await user.click("  mid ", right=10)
        await user.sees("◆ mid", "◆ low")
        await user.press("c", "f")
        await user.until(lambda: "▆" not in user.text and "◂" not in user.text)
        cells = (segment for strip in user.app.screen._compositor.render_strips() for segment in strip)
        assert len({cell.style.bgcolor for cell in cells if "↑ forward" in cell.text}) == 1


async def test_curves_of_the_learner_the_baseline_and_a_logarithmic_axis():
    async with watching(new_run(bot="novice", mob="witch")) as user:
        await user.press("4", *"]" * 5, "space")
        await user.until(lambda: user.snapshot.history.last_fight > 10_000)
        await user.press("space", "l")
        await user.sees("[wins]", "random 0%", "log axis")
        assert re.search(r" 1 +10 +100 +1,000 ", user.text)
        for title in ("states visited", "size of updates", "epsilon"):
            await user.press("left")
            await user.sees(f"{title} · whole run")


async def test_the_palette_starts_with_the_tab_in_view():
    async with watching(new_run()) as user:
        await user.press("3", "ctrl+p")
        await user.sees("Policy: Point at the next feature")
        assert "Curves:" not in user.text


async def test_lists_of_runs_show_how_they_differ():
    new_run(Path("runs/a"), played=1, settings=["alpha=0.05"]).close()
    new_run(Path("runs/b"), played=1, mob="witch").close()
    async with watching(new_run(Path("runs/c"), played=1)) as user:
        for keys in (("4", "o"), ("escape", "n")):
            await user.press(*keys)
            await user.sees("  alpha=0.05  ", "  mob=witch alpha=0.3  ")


async def test_a_damaged_frame_stops_the_replay_and_not_the_run():
    async with watching(new_run(Path("r"), mob="zombie")) as user:
        await user.press(*"]" * 3, "space")
        await user.until(lambda: user.snapshot.replays)
        path = save_replay(user.snapshot.replays[0], user.snapshot.setup, Path("r"))
        with zipfile.ZipFile(path) as archive:
            header, frames = (
                archive.read("replay.json"),
                msgspec.msgpack.decode(archive.read("frames.msgpack")),
            )
        for frame in frames[5:-1]:
            frame["player"]["life"] = -1
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("replay.json", header)
            archive.writestr("frames.msgpack", msgspec.msgpack.encode(frames))
        await user.press("r", "end", "enter")
        await user.sees("is damaged", "REPLAY", "paused")
        await user.press("right", "escape")
        await user.sees("TRAINING")

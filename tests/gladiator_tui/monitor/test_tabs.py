import re
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from gladiator_engine.live.statistics import recent
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui.monitor import keys
from gladiator_tui.monitor.drawing.text import number
from gladiator_tui.monitor.screen import TABS
from tests.monitor_support import WIDE_BOT, new_run, watching


async def test_the_fight_tab_shows_every_part_at_80_by_24():
    async with watching(new_run(played=60, mob="zombie", settings=["epsilon=1"])) as user:
        await user.press(".")
        await user.sees(
            "arena", "@↑", "Zo zombie", "of 84", "[Hi]", "[Bow]", "movement", "attack", "explored"
        )
        await user.sees(
            "last 50 fights", f"kills {recent(user.snapshot.history).kills:.2f}", "fight 61", "PAUSED"
        )
        choice, table = user.snapshot.frame.decision.choices[0], user.snapshot.policy.layout.tables[0]
        assert re.search(
            rf"\? {table.actions[choice.action]} .*?{number(choice.values[choice.action])}", user.text
        )
        await user.press(*"-" * 21, ".")
        await user.sees("ε 0.00", "greedy", "▶")


async def test_the_run_keys():
    async with watching(new_run(Path("r"), "gladiator")) as user:
        await user.press("+", "=")
        await user.sees("ε 0.60")
        await user.press("space")
        await user.sees("TRAINING", "speed 1×", "] goes faster")
        await user.press("[")
        await user.sees("speed ¼×")
        await user.press("s")
        await user.sees(f"Saved the policy as {Path('r/policies/fight-0.policy')}")
        await user.press("g")
        await user.sees("GREEDY", "greedy demo")
        await user.press("g", *"]" * 6)
        await user.sees("TRAINING", "flat out", "arena · demo")
        await user.press("2")
        await user.sees("Nothing is learned from a demo")


async def test_why_gives_the_reward_and_the_update_in_numbers():
    async with watching(new_run(bot="gladiator", settings=["epsilon=0"])) as user:
        await user.press("2", ".")
        await user.sees("untried", "None yet in this fight")
        await user.press(".")
        await user.sees("1 decision ago", "0.0 + 0.2 × (5.0 − 0.0) = 1.0", "sarsa")
        await user.sees("target 5.0 = 5 + 0.9 × 0.0")
        await user.pilot.resize_terminal(200, 55)
        await user.until(lambda: re.search(r"earned +health +front +back .* distance", user.text))
        assert re.search(r"survived +\+5 .*\+5\.0", user.text) and re.search(r"total +\+5\.0", user.text)


async def test_a_value_that_sarsa_has_just_updated_is_not_untried():
    async with watching(new_run(bot="gladiator")) as user:
        await user.press("2", ".", ".")
        await user.sees("= 1.0", "then * updated")
        choice, table = user.snapshot.frame.decision.choices[0], user.snapshot.policy.layout.tables[0]
        assert choice.update.state == choice.state and choice.visits[choice.update.action] == 0
        assert re.search(rf"{table.actions[choice.update.action]} *\*.* 1\.0 +×1", user.text)


async def test_a_broken_sword_leaves_an_empty_hand():
    async with watching(new_run(bot="gladiator")) as user:
        await user.press(".")
        await user.sees("sword")
        user.app.main.follow(replace(user.snapshot, frame=structs.replace(user.snapshot.frame, held="air")))
        await user.sees("empty hand")


async def test_the_health_of_a_crowd_is_not_cut():
    async with watching(new_run(mob="zombie", count=32)) as user:
        await user.press(".")
        await user.sees("32 mobs", " 640 ")


async def test_notes_the_policys_name_and_broken_off_fights_are_on_the_screen():
    notes = ("The [b]time limit is cut.", *(f"Note {number}." for number in range(8)))
    plan = replace(plan_evaluation("champion", Options(mission="horde")), warnings=notes)
    run = Run(plan, explain=True)
    run.series.game.broken_off = 2
    async with watching(run) as user:
        await user.sees(
            "The [b]time limit is cut.", "? for the rest", "champion-horde-1.11.2", "2 broken off"
        )
        await user.press("escape")
        await user.until(lambda: "time limit" not in user.text)
        await user.press("?")
        await user.sees("time limit", "Note 7.")


async def test_the_map_follows_the_fight_or_is_set_by_hand():
    async with watching(new_run(played=12, mob="zombie")) as user:
        await user.press(".", "3")
        await user.sees("movement · weapon × distance", "Melee", "draw 5", "of 28 visited")
        assert re.search(r"sword .*\[[↑•↓→←]\]", user.text)
        await user.press("down", "right")
        await user.sees("◆ Low", "0 of 28 visited")
        assert not re.search(r"\[[↑•↓→←]\]", user.text)
        await user.press("f", "x", "m")
        await user.sees("attack · weapon × health", "† sword")


async def test_curves_by_measure_and_mob_with_marks_and_overlays():
    new_run(Path("runs/earlier"), played=100).close()
    async with watching(new_run(played=48)) as user:
        await user.press("+", "4", "down", "w")
        await user.click("reward")
        await user.sees("reward · blaze", "recent fights", "mean of 50", "overall", "a epsilon=0.25 at 49")
        await user.press("w", "o")
        await user.sees("[ ] The study's published health, time to kill", "[ ] earlier")
        await user.press("enter", "o", "down", "enter")
        await user.sees("health · blaze", "published general", "⠤ earlier")
        assert re.search(r"[┤│].* a ", user.text)


async def test_the_mob_table_sorts_by_key_and_by_mouse():
    def order():
        return re.findall(r"│.{5} ([a-z ]+?) +\d+ +(\S+%) +(\S+) ", user.text)

    async with watching(new_run(bot="dumb", played=240, armed=True)) as user:
        await user.click("Mobs")
        await user.sees("last 50 fights of each", "zombie pigman")
        assert [row[0] for row in order()][:3] == ["blaze", "cave spider", "creeper"]
        await user.click("wins")
        await user.sees("▾wins")
        wins = [int(row[1][:-1]) for row in order()]
        assert wins == sorted(wins, reverse=True) and wins[0] > wins[-1]
        await user.press("enter", "w")
        await user.sees("▴wins", "whole run")
        assert re.search(r"\d% .*(bite|arrow|fire|blast|potion) \d", user.text)


async def test_help_and_the_palette_cover_every_action():
    async with watching(new_run(played=2, mob="zombie"), size=(120, 70)) as user:
        await user.press("?")
        await user.sees("The fight from above", "Pause, or go on", "cave spider", "fuse")
        await user.press("escape")
        titles = " ".join(command.title for command in user.app.get_system_commands(user.app.screen))
        bindings = [*keys.RUN, *keys.VIEW, *(binding for tab in TABS for binding in tab.BINDINGS)]
        assert all(binding.tooltip in titles for binding in bindings)
        await user.press("ctrl+p")
        await user.type("plot the next measure")
        await user.sees("Curves: Plot the next measure")
        await user.until(lambda: "Go faster" not in user.text)
        await user.press("enter")
        await user.sees("[health]")
        await user.press("d")
        assert not user.app.current_theme.dark


@pytest.mark.parametrize("bot", ["wide.toml", "charge"])
async def test_any_bot_fits_any_window(bot):
    Path("wide.toml").write_text(WIDE_BOT, "utf-8")
    async with watching(new_run(bot=bot, played=3, mission="duel", mob="blaze+creeper", count=16)) as user:
        await user.press(*"." * 5)
        if bot == "wide.toml":
            await user.sees("movement · top", "attack", "target", "stance", "[b]", "last move", "32 mobs")
        for size in ((200, 60), (61, 19), (33, 9), (9, 4)):
            await user.pilot.resize_terminal(*size)
            for tab in user.app.main.tabs:
                user.app.main.action_tab(tab.NAME)
                await user.pilot.pause(0.02)
                assert {strip.cell_length for strip in user.app.screen._compositor.render_strips()} == {
                    size[0]
                }
                assert "\x1b" not in user.text


async def test_without_colour_all_is_grey_and_stands_out_from_its_ground(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with watching(new_run(played=24)) as user:
        for key in (".", "2", "3", "4", "5", "d", "1", "2", "3", "4", "5"):
            await user.press(key)
            for segment in (
                segment for strip in user.app.screen._compositor.render_strips() for segment in strip
            ):
                if any(character.isascii() and character.isalnum() for character in segment.text):
                    front, back = segment.style.color.triplet, segment.style.bgcolor.triplet
                    assert len(set(front)) == len(set(back)) == 1 and abs(front.red - back.red) > 75, segment

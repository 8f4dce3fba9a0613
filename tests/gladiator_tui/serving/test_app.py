import asyncio
from types import SimpleNamespace

import pytest

from benchmarks.terminal import Terminal
from gladiator_tui.serving.app import ServerApp
from tests.malmo_support import RawAgent, serving


async def shows(app, *texts):
    for _ in range(200):
        await asyncio.sleep(0.05)
        screen = "\n".join(strip.text for strip in app.screen._compositor.render_strips())
        if all(text in screen for text in texts):
            return
    raise AssertionError(screen)


async def test_it_shows_the_fight_the_commands_the_rewards_and_what_is_ignored():
    handlers = '<ChatCommands/><MissionQuitCommands/><RewardForSendingCommand reward="-3"/>'
    with serving(shown=True) as server:
        app = ServerApp(server)
        async with app.run_test(size=(80, 24)) as pilot:
            await shows(app, f"serving {server.address}", "waiting for a Malmo script")
            with RawAgent(server, handlers) as script:
                script.commands.sendall(b"chat /summon witch 3 4 3\n[red]dance[/]\n")
                await shows(app, "mission 1", "Wi witch", "✗ [red]dance[/]", "total -3", "is not a command")
                script.commands.sendall(b"quit\n")
                await shows(app, "Mission 1 ended")
            await pilot.press("q")
        assert app.return_code == 0


@pytest.mark.parametrize("leave", [lambda one: one.press("q"), Terminal.hang_up], ids=["q", "closed"])
def test_leaving_the_screen_ends_the_mission(tmp_path, leave):
    with Terminal("serve", "--port", 0, folder=tmp_path) as terminal:
        port = int(terminal.wait_for(r"Listening on 127\.0\.0\.1:(\d+),", 300)[1])
        with RawAgent(SimpleNamespace(address=("127.0.0.1", port))) as script:
            terminal.wait_for("mission 1")
            leave(terminal)
            assert terminal.wait_for_exit() == 0
            assert script.ending() == "The server was stopped."

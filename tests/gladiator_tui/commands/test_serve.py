"""`serve` in one process, and `--malmo` in another."""

import re
import signal
import socket

import pytest

from tests.malmo_support import OFFICIAL_PYTHON, needs_official

ROUTES = [
    pytest.param([], id="direct"),
    pytest.param(["--malmo-python", OFFICIAL_PYTHON], id="official", marks=needs_official),
]


def read_until(process, pattern):
    return next(found for line in process.stderr if (found := re.search(pattern, line)))


@pytest.fixture
def server(gladiator):
    process = gladiator.start("serve", "--headless", "--port", 0, "--seed", 1)
    process.address = read_until(process, r"Listening on (127\.0\.0\.1:\d+)")[1]
    return process


def test_a_policy_scores_the_same_through_the_port(gladiator, server):
    gladiator.json("train", "--mob", "zombie", "--fights", 5000, "--seed", 1, "--out", "run")
    direct = gladiator.json("eval", "run", "--fights", 1000, "--seed", 2)["by_mob"]["zombie"]
    served = gladiator.json("eval", "run", "--fights", 24, "--malmo", server.address, "--speed", 8)["by_mob"][
        "zombie"
    ]
    assert served["wins"] >= 23 and direct["wins"] > 950
    for measure in ("mean_game_seconds", "mean_health"):
        (low, high), (least, most) = served["ci95"][measure], direct["ci95"][measure]
        slack = (high - low) / 2 + 0.1  # a 95% interval alone would miss one time in twenty
        assert low - slack <= most and least <= high + slack


@pytest.mark.parametrize("route", ROUTES)
def test_training_through_the_port_is_saved_and_resumes_in_the_simulator(gladiator, server, route):
    words = ("--mob", "silverfish", "--malmo", server.address, "--speed", 25, *route)
    assert gladiator.json("train", "--fights", 2, "--out", "run", *words)["fights"] == 2
    gladiator.json("train", "--resume", "run", "--fights", 1)
    assert [row.split(",")[0] for row in gladiator("export", "run").stdout.splitlines()] == [
        "fight",
        "1",
        "2",
        "3",
    ]


def test_stopping_either_side_ends_the_mission(gladiator):
    server = gladiator.start("serve", "--trace", "--port", 0)
    address = read_until(server, r"Listening on (\S+),")[1]
    words = ("train", "--headless", "--bot", "gladiator", "--malmo", address)
    agent = gladiator.start(*words)
    read_until(server, r"tick \d+: turn ")
    agent.send_signal(signal.SIGTERM)
    read_until(server, r"tick \d+: quit")
    assert agent.wait(20) == 128 + signal.SIGTERM

    agent = gladiator.start(*words)
    read_until(server, r"tick \d+: turn ")
    server.send_signal(signal.SIGTERM)
    assert server.wait(20) == 128 + signal.SIGTERM
    read_until(agent, "broke off the fight .*The server was stopped")
    assert agent.poll() is None


def test_mistakes_are_explained(gladiator):
    assert "--headless" in gladiator.error("serve")
    for option, value in (("--speed", ""), ("--seed", -1)):
        assert option in gladiator.error("serve", "--headless", "--port", 0, option, value)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in gladiator.error("serve", "--headless", "--port", port)
        assert "takes an address" in gladiator.error("serve", "--headless", "--port", port, "--host", "")
    assert "launchClient" in gladiator.error("train", "--json", "--malmo", f"127.0.0.1:{port}")

"""Malmo's four kinds of frame, and how they reach the official client."""

import json
import os
import subprocess

import numpy as np
import pytest

from gladiator_engine.game.species import mob_kind
from gladiator_engine.malmo.client.official import write_stand_in_schemas
from gladiator_engine.malmo.server.video import Video
from gladiator_engine.missions.findings import MissionError
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.sim.simulator import Simulator
from tests.malmo_support import OFFICIAL_PYTHON, make_mission, needs_official, serving

SKY = [0xFB, 0xCE, 0xB1]
SCRIPT = """
import json, sys, time
from malmo import MalmoPython as M
host, pool, found = M.AgentHost(), M.ClientPool(), {}
pool.add(M.ClientInfo("127.0.0.1", int(sys.argv[1])))
host.setVideoPolicy(M.VideoPolicy.KEEP_ALL_FRAMES)
host.startMission(M.MissionSpec(sys.argv[2], True), pool, M.MissionRecordSpec(), 0, "test")
while not host.peekWorldState().has_mission_begun or host.peekWorldState().is_mission_running:
    time.sleep(0.01)
print(json.dumps({int(frame.frametype): list(frame.pixels) for frame in host.getWorldState().video_frames}))
"""


def producer(name, attributes="", inside=""):
    return f"<{name}Producer {attributes}><Width>40</Width><Height>30</Height>{inside}</{name}Producer>"


ALL = "".join(map(producer, ("Video", "Depth", "Luminance", "ColourMap")))


def frames_of(handlers, zombie=True, **parts):
    mission = read_mission(make_mission(handlers=handlers, **parts).xml, "test")
    simulator = Simulator(mission.stage, "1.11.2")
    if zombie:
        simulator.spawn(mob_kind("zombie"), 0.5, 4, 3.5)
    simulator.tick(2)
    return [frame.pixels for frame in Video(mission).frames(simulator.world)]


def test_the_four_kinds_show_one_scene():
    video, depth, luminance, flat = frames_of(ALL)
    assert [one.shape for one in (video, depth, luminance, flat)] == [(30, 40, n) for n in (3, 4, 1, 3)]
    blocks = depth.view("<f4")[..., 0]
    assert blocks[0, 0] == pytest.approx(135.8) and blocks[15, 20] == pytest.approx(2.75, abs=0.15)
    assert abs(luminance[..., 0] - video @ [0.2126, 0.7152, 0.0722]).max() < 0.51
    assert flat[0, 0].tolist() == SKY and len(np.unique(flat.reshape(-1, 3), axis=0)) == 3


def test_the_held_item_is_left_out():
    assert (frames_of(producer("Video"))[0] == frames_of(producer("Video"), inventory="")[0]).all()


@pytest.mark.parametrize(("listed", "colour"), [("Pig Zombie", [255, 0, 128]), ("Pig", [0, 0, 0])])
def test_a_mob_takes_its_listed_colour_or_black(listed, colour):
    (flat,) = frames_of(
        producer("ColourMap", 'skyColour="010203"', f'<ColourSpec type="{listed}" colour="FF0080"/>')
    )
    assert flat[15, 20].tolist() == colour and flat[0, 0].tolist() == [1, 2, 3]


def test_a_colour_that_is_none_is_an_error():
    with pytest.raises(MissionError, match="not a colour"):
        frames_of(producer("ColourMap", 'skyColour="blue"'))


def test_the_fourth_byte_is_the_depth_buffer():
    (stretched,) = frames_of(producer("Video", 'want_depth="true"'))
    assert stretched[..., 3].min() == 0 and stretched[0, 0, 3] >= 254
    (fixed,) = frames_of(producer("Video", 'want_depth="1"', '<DepthScaling min="0.9" autoscale="false"/>'))
    assert fixed[15, 20, 3] == pytest.approx(255 * (1 - 0.05 / 2.75 - 0.9) / 0.1, abs=4)


def test_the_other_viewpoints_are_four_blocks_from_the_eye():
    for viewpoint in (1, 2):
        _, depth = frames_of(producer("Video", f'viewpoint="{viewpoint}"') + producer("Depth"), zombie=False)
        assert depth.view("<f4")[15, 20, 0] == pytest.approx(3.75, abs=0.05)


@needs_official
def test_the_official_client_gets_them_the_right_way_up(tmp_path):
    write_stand_in_schemas(tmp_path, "0.36.0")
    xml = make_mission(handlers=ALL, ending='<ServerQuitFromTimeUp timeLimitMs="500"/>').xml
    with serving() as server:
        done = subprocess.run(
            [OFFICIAL_PYTHON, "-c", SCRIPT, str(server.address.port), xml],
            env=os.environ | {"MALMO_XSD_PATH": str(tmp_path)},
            capture_output=True,
            timeout=120,
        )
    expected = {str(kind): one.ravel().tolist() for kind, one in enumerate(frames_of(ALL, zombie=False))}
    assert json.loads(done.stdout) == expected, done.stderr

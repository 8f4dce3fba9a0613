"""Pictures of a fight, from a ray caster that is compiled when it is first used.

A picture is `uint8[height, width, 3]`, top row first. A view is one of `scene.VIEWS`: "first", "behind" or
"above". There are two ways in:

    from gladiator_engine.pictures.frames import picture_of
    picture_of(stage, frame, "first", 640, 360)   # a Frame: of the monitor, a replay or Minecraft

    from gladiator_engine.pictures.worlds import WorldCamera
    camera = WorldCamera(stage, 64, 64)           # keep it: it can be pickled, and serves one thread
    camera.pictures(worlds.simulations)           # uint8[worlds, 64, 64, 3], all in compiled code
    camera.pictures(worlds.simulations, 3, 4)[0]  # only the fourth world

To give a mob a shape see `shapes.py`, and to give a block a texture see `textures.py`.
"""

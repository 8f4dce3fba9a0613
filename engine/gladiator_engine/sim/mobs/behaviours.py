"""The behaviours that a row of `engine/gladiator_engine/game/species.py` can name.

A behaviour is a kernel that runs once a tick for a living mob. It picks a target and calls its goals in
order of rank; following the path, steering and moving come after. `zombie.py` is the one to copy.
"""

from gladiator_engine.compiled.jit import switch
from gladiator_engine.sim.mobs.animals import animal, chicken, horse, rabbit, villager
from gladiator_engine.sim.mobs.blaze import blaze
from gladiator_engine.sim.mobs.creeper import creeper
from gladiator_engine.sim.mobs.enderman import enderman
from gladiator_engine.sim.mobs.ghast import ghast
from gladiator_engine.sim.mobs.silverfish import endermite, silverfish
from gladiator_engine.sim.mobs.skeleton import skeleton
from gladiator_engine.sim.mobs.spider import spider
from gladiator_engine.sim.mobs.witch import witch
from gladiator_engine.sim.mobs.wolf import wolf
from gladiator_engine.sim.mobs.zombie import pigman, zombie

_ALL = (
    *(zombie, blaze, creeper, endermite, ghast, pigman, silverfish, skeleton, spider, witch, wolf),
    *(enderman, animal, chicken, horse, rabbit, villager),
)

BEHAVIOURS = tuple(behaviour.__name__ for behaviour in _ALL)
behave = switch(_ALL)

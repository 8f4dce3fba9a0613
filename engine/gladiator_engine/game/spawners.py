"""Which of the spawners that a mission draws Malmo lets run."""

from gladiator_engine.game.rules import rule_column
from gladiator_engine.game.species import SPECIES, exists_under
from gladiator_engine.game.stage import SpawnerBlock, Stage


def working_spawners(stage: Stage, rules: str) -> list[SpawnerBlock]:
    return [spawner for spawner in stage.spawners if not why_idle(spawner, stage, rules)]


def why_idle(spawner: SpawnerBlock, stage: Stage, rules: str) -> str | None:
    """Why a spawner that a mission draws spawns nothing, if so. Malmo for 1.8 lets every one run."""
    species = SPECIES[spawner.kind]
    if not exists_under(spawner.kind, rules):
        return f"Minecraft {rules} has no {species.key}"
    if rule_column(rules) == 0:
        return None
    if not stage.spawning:
        return "<AllowSpawning> is not true"
    if stage.allowed_mobs and species.key not in stage.allowed_mobs:
        return f"<AllowedMobs> leaves out {species.malmo_name}"
    if species.malmo_name.lower() != species.key:
        return f"Malmo passes on the name {species.malmo_name}, which Minecraft {rules} does not know"
    return None

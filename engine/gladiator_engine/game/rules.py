"""The two rule sets, as one table. The simulator never asks which version it is playing."""

from typing import Any

from gladiator_engine.compiled.records import Record
from gladiator_engine.errors import unknown

RULE_SETS = ("1.8", "1.11.2")
DEFAULT_RULES = "1.11.2"
TICKS_PER_SECOND = 20
PEACEFUL, EASY, NORMAL, HARD = range(4)

PLAYER_WIDTH = 0.6
PLAYER_HEIGHT = 1.8
PLAYER_EYE = 1.62
PLAYER_HEALTH = 20.0

# What hurt the player, as the fight log records it.
CAUSES: tuple[str, ...] = ("bite", "arrow", "blast", "fire", "poison", "potion", "hunger", "fall", "crush")
BITE, ARROW, BLAST, FIRE, POISON, POTION, HUNGER, FALL, CRUSH = range(len(CAUSES))
CAUSES += ("player", "wither", "drowning", "thorns")  # a player's blow; a cactus counts as thorns
BLOW, WITHERING, DROWNING, THORNS = range(CRUSH + 1, len(CAUSES))

EFFECTS: tuple[str, ...] = (
    "speed",
    "slowness",
    "strength",
    "weakness",
    "poison",
    "regeneration",
    "fire_resistance",
)
SPEED, SLOWNESS, STRENGTH, WEAKNESS, POISONED, REGENERATION, FIRE_RESISTANCE = range(len(EFFECTS))
EFFECTS += ("resistance", "hunger", "health_boost", "absorption", "wither", "jump_boost", "haste")
RESISTANCE, HUNGRY, HEALTH_BOOST, ABSORPTION, WITHER, JUMP_BOOST, HASTE = range(7, len(EFFECTS))
EFFECTS += ("mining_fatigue", "saturation", "blindness", "invisibility", "levitation", "water_breathing")
MINING_FATIGUE, SATURATION, BLINDNESS, INVISIBILITY, LEVITATION, WATER_BREATHING = range(14, len(EFFECTS))


def _either(old: float, new: float) -> Any:
    return old, new


class Rules(Record):
    """Each rule, with its value under 1.8 and under 1.11.2."""

    # Client and server
    player_updates_on_report: bool = _either(True, False)  # before the mobs move, instead of after
    reports_when_still: bool = _either(True, False)  # else only once a second
    coarse_positions: bool = _either(True, False)  # mobs are reported in steps of 1/32
    # Movement
    least_velocity: float = _either(0.005, 0.003)
    push_margin: float = _either(0.2, 0.0)
    mobs_push_player: bool = _either(False, True)
    crowding_hurts: bool = _either(False, True)
    ladder_thickness: float = _either(2 / 16, 3 / 16)
    sneaking_height: float = _either(1.8, 1.65)
    # Taking damage
    easy_never_hurts_more: bool = _either(False, True)
    big_hits_pierce_armour: bool = _either(False, True)  # but see `Stage.plain_armour`
    knockback_lifts_in_air: bool = _either(True, False)
    swords_block: bool = _either(True, False)
    blast_factor: float = _either(8.0, 7.0)
    # Hunger
    saturation_heals: bool = _either(False, True)
    healing_exhaustion: float = _either(3.0, 6.0)
    walking_exhaustion: float = _either(0.01, 0.0)
    jumping_exhaustion: float = _either(0.2, 0.05)
    sprint_jump_exhaustion: float = _either(0.8, 0.2)
    combat_exhaustion: float = _either(0.3, 0.1)
    swimming_exhaustion: float = _either(0.015, 0.01)
    hunger_exhaustion: float = _either(0.025, 0.005)  # in each tick, for each level of the effect
    # The player's attacks
    attacks_charge: bool = _either(False, True)  # which also brings sweeps, and forbids sprinting criticals
    sprint_hit_adds: bool = _either(True, False)  # on top of the first knock, without halving it
    picking_margin: float = _either(0.1, 0.0)
    far_mobs_hide_blocks: bool = _either(False, True)
    weakness_loss: float = _either(0.5, 4.0)
    strength_gain: float = _either(0.0, 3.0)
    strength_share: float = _either(1.3, 0.0)
    # Enchantments and items
    sharpness_base: float = _either(0.0, 0.5)
    sharpness_gain: float = _either(1.25, 0.5)
    protection_varies: bool = _either(True, False)
    thorns_wear_first_piece: bool = _either(True, False)  # instead of one at random
    bane_draws: int = _either(1, 2)  # of the time for which it slows; the longest counts
    eats_before_effects: bool = _either(True, False)
    drops_singly: bool = _either(True, False)  # and Looting works in another way
    # Projectiles
    arrows_inherit_velocity: bool = _either(False, True)
    arrows_strike_corpses: bool = _either(True, False)
    hand_offset: float = _either(0.16, 0.0)
    # Mobs
    notices_only_nearby_levels: bool = _either(True, False)
    forgets_when_hit: bool = _either(True, False)
    retaliation_needs_sight: bool = _either(False, True)
    goals_restart_at_once: bool = _either(True, False)  # if they stop at a check
    melee_needs_path: bool = _either(True, False)
    monsters_brawl: bool = _either(False, True)  # else most melee goals are for players only
    greedy_paths: bool = _either(True, False)  # from the box's corner, by squared distance, heedless of fire
    reaches_waypoint_within_width: bool = _either(True, False)
    corridors_need_margin: bool = _either(False, True)  # on the +x and +z sides, and away from fire
    waypoints_time_out: bool = _either(False, True)
    jumps_to_higher_cells: bool = _either(True, False)  # instead of to a floor above its step height
    turn_limit: float = _either(30.0, 90.0)
    wanders_over_floor: bool = _either(False, True)
    flees_creepers: bool = _either(True, False)
    drawn_mobs_persist: bool = _either(False, True)
    wolves_despawn: bool = _either(True, False)
    reinforcements_need_spawning: bool = _either(False, True)
    burning_zombie_scale: float = _either(1.0, 0.75)
    blaze_range: float = _either(16.0, 48.0)
    skeletons_strafe: bool = _either(False, True)
    skeletons_finish_walks: bool = _either(True, False)  # attacking ranks no higher than wandering
    throws_out_of_range: bool = _either(False, True)
    poison_ticks: int = _either(676, 900)
    hindrance_ticks: int = _either(1351, 1800)
    witch_remembers_fire: bool = _either(False, True)
    witch_speed_chance: float = _either(0.4375, 0.5)
    players_outrank_prey: bool = _either(False, True)
    hunts_without_path: bool = _either(True, False)
    flees_by_whole_paths: bool = _either(True, False)  # a villager or a rabbit
    rabbits_are_shy: bool = _either(False, True)  # else they fear only wolves
    horses_always_vary: bool = _either(False, True)
    stares_meet_eyes: bool = _either(False, True)  # else an enderman's middle
    endermen_stay_angry: bool = _either(False, True)  # a stare outranks a hit, and is never forgotten
    teleports_drop_path: bool = _either(False, True)
    pack_sizes_vary: bool = _either(False, True)


def rule_column(rules: str) -> int:
    """Where a rule set stands in the (1.8, 1.11.2) pairs of the game's tables."""
    if rules not in RULE_SETS:
        raise unknown("rule set", rules, RULE_SETS)
    return RULE_SETS.index(rules)


def rule_values(rules: str) -> dict[str, float]:
    column = rule_column(rules)
    return {name: getattr(Rules, name)[column] for name in Rules.__annotations__}

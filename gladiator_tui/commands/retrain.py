from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.paths import user_path
from gladiator_tui.terminal import show


def retrain(
    bot: str = "champion",
    /,
    *,
    mission: Annotated[str | None, Parameter(metavar="NAME")] = None,
    rules: Annotated[str | None, Parameter(metavar="1.8|1.11.2")] = None,
    seed: Annotated[int, Parameter(metavar="N")] = 1,
    out: Annotated[Path, Parameter(metavar="DIR")] = Path("trained"),
    replace: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Train a bot that ships trained again from nothing, and write a policy for each mission and rule set.

    Args:
        bot: champion, marksman, fencer or veteran. The last two are networks, and need PyTorch.
        mission: Only the policies for this one.
        rules: Only the policies for these.
        seed: The shipped policies come from seed 1.
        out: The folder for the policy files.
        replace: Overwrite policy files of the same names.
    """
    from gladiator_engine.fights.series import check_seed
    from gladiator_engine.fights.simulation import play
    from gladiator_engine.runs.policies import save_policy
    from gladiator_engine.runs.recipes import follow, recipes_of
    from gladiator_engine.runs.storage import writing
    from gladiator_tui.progress import ProgressBar

    check_seed(seed)
    name, out = bot.strip().casefold(), user_path(out)
    recipes = recipes_of(name)
    for part, wanted in (("mission", mission), ("rules", rules)):
        choices = [getattr(recipe, part) for recipe in recipes]
        if wanted is not None:
            recipes = [recipe for recipe in recipes if getattr(recipe, part) == wanted.strip().casefold()]
            if not recipes:
                raise unknown(f"{part} for {name}:", wanted, choices)
    if recipes[0].network:
        _need_pytorch(name)
    paths = [out / recipe.file_name(name) for recipe in recipes]
    with writing(out):
        if not replace and (taken := [path for path in paths if path.exists()]):
            raise GladiatorError(f"{taken[0]} exists. Choose another folder with --out, or add --replace.")
        out.mkdir(parents=True, exist_ok=True)

    done, total = 0, sum(recipe.ticks for recipe in recipes)

    def count_ticks(ticks: int) -> None:
        nonlocal done
        done += ticks
        bar.update(f"Training {name}", done, total)

    with ProgressBar() as bar:
        play.prepare(bar.compiling)
        for recipe, path in zip(recipes, paths, strict=True):
            if recipe.network:
                from gladiator_tui.training.rounds import Training

                training = Training(recipe, recipe.network, seed)
                for ticks in training.rounds():
                    count_ticks(ticks)
                training.save(path)
            else:
                save_policy(path, follow(recipe, seed, count_ticks))
    show("\n".join(map(str, paths)))


def _need_pytorch(name: str) -> None:
    try:
        import torch
    except ImportError:
        raise GladiatorError(f"Training {name} needs PyTorch. Run `pip install torch` first.") from None
    if tuple(map(int, torch.__version__.split(".")[:2])) < (2, 13):
        raise GladiatorError(
            f"Training {name} needs PyTorch 2.13 or later. Run `pip install -U torch` first."
        )

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import Json
from gladiator_tui.terminal import show, show_json, tell

MAX_SEEDS = 1000


def reproduce(
    *,
    out: Annotated[Path, Parameter(metavar="FILE")] = Path("reproduction.html"),
    json: Json = False,
    long: Annotated[bool, Parameter(show_default=False)] = False,
    seeds: Annotated[int, Parameter(metavar="N", validator=validators.Number(gte=2, lte=MAX_SEEDS))] = 32,
    seed: Annotated[int, Parameter(metavar="N", validator=validators.Number(gte=0, lte=2**62))] = 1,
) -> None:
    """Rerun both studies under the 1.8 rules, and set the results beside the studies' and the game's.

    Args:
        out: The page, with the plots.
        long: Also compare general and specialist after 120,000 fights. It takes about three times as long.
        seeds: How many for each built-in bot. The studies' own scripts get twice as many.
        seed: The first of them.
    """
    import msgspec

    from gladiator_engine.fights.simulation import play
    from gladiator_engine.studies import reproduce as studies
    from gladiator_tui.progress import ProgressBar
    from gladiator_tui.reports.page import check_destination, write_page
    from gladiator_tui.reports.studies import TITLE, sections_of, text_of

    check_destination(page := user_path(out))
    with ProgressBar() as bar:
        play.prepare(bar.compiling)
        found = studies.reproduce(seed, seeds, long, lambda share: bar.update("Rerunning", share, 1.0))
    sections = sections_of(found)
    if json:
        show_json(msgspec.to_builtins(found) | {"page": str(out)})
    else:
        show(text_of(sections))
    write_page(page, TITLE, sections)
    tell(f"The plots are in {out}.")

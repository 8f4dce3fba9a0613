import sys
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.terminal import tell

Switch = Annotated[bool, Parameter(show_default=False)]


def export(
    run: str, /, *, tables: Switch = False, aggregates: Switch = False, changes: Switch = False
) -> None:
    """Print one CSV row for each fight of a run.

    Args:
        run: A run folder. With --tables, also a policy file or a bot that ships trained.
        tables: Print the Q-tables instead: a row for each state and action.
        aggregates: Print instead the fights between the first million and the latest 100,000, as means.
        changes: Print instead the changes that were made while it ran.
    """
    from gladiator_engine.runs import exporting
    from gladiator_engine.runs.finding import find_policy
    from gladiator_engine.runs.saved import read_run
    from gladiator_engine.runs.setup import Options

    if tables + aggregates + changes > 1:
        raise GladiatorError("Choose one of --tables, --aggregates and --changes.")
    if tables:
        return exporting.write_tables(find_policy(run, Options()).policy, sys.stdout)
    saved = read_run(user_path(run))
    if changes:
        return exporting.write_changes(saved, sys.stdout)
    if aggregates:
        return exporting.write_aggregates(saved, sys.stdout)
    if len(lost := saved.log.lost()):
        tell(saved.log.describe_loss(lost))
    if len(spans := saved.log.spans):
        stretch = f"{spans['first'][0]:,} to {spans['last'][-1]:,}"
        tell(f"Fights {stretch} are kept only as aggregates, which --aggregates prints.")
    return exporting.write_fights(saved, sys.stdout)

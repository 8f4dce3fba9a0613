from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from engine.paths import user_path
from gladiator_tui.terminal import show


def report(
    runs: Annotated[list[Path], Parameter(name="RUN...")],
    /,
    *,
    out: Annotated[Path, Parameter(metavar="FILE")] = Path("report.html"),
) -> None:
    """Plot runs as the studies did, in one self-contained HTML page.

    Args:
        runs: Run folders, or folders of them. Runs that differ only in their seed are drawn as a band.
        out: The page.
    """
    from gladiator_tui.reports.groups import read_groups
    from gladiator_tui.reports.page import write_page
    from gladiator_tui.reports.runs import sections_of

    groups = read_groups([user_path(run) for run in runs])
    write_page(user_path(out), "Gladiator report", sections_of(groups))
    show(str(out))

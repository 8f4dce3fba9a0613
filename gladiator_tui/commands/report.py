from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.paths import user_path
from gladiator_tui.terminal import show, tell


def report(
    runs: Annotated[list[Path], Parameter(name="RUN...")],
    /,
    *,
    out: Annotated[Path, Parameter(metavar="FILE")] = Path("report.html"),
) -> None:
    """Plot runs as the studies did, in one self-contained HTML page or as images.

    Args:
        runs: Run folders, or folders of them. Runs that differ only in their seed are drawn as a band.
        out: The page. With a name that ends in .png or .svg, each plot is saved as an image instead.
    """
    from gladiator_tui.reports.groups import read_groups
    from gladiator_tui.reports.page import IMAGES, PAGES, check_destination, write_images, write_page
    from gladiator_tui.reports.runs import sections_of

    check_destination(path := user_path(out), PAGES + IMAGES)
    groups, notes = read_groups([user_path(run) for run in runs])
    for note in notes:
        tell(note)
    sections = sections_of(groups, notes)
    if path.suffix.casefold() in IMAGES:
        show("\n".join(map(str, write_images(path, sections))))
    else:
        write_page(path, "Gladiator report", sections)
        show(str(out))

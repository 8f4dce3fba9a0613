"""Plays measured scenarios and tables in the simulator, and prints each figure that differs."""

import argparse
import sys
from collections import Counter
from multiprocessing.pool import ThreadPool
from pathlib import Path

from benchmarks.fidelity.cases import OWN_COPY, RUNS, cases_in
from benchmarks.fidelity.setups import NotSimulated
from benchmarks.fidelity.world import play
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import RULE_SETS

KNOWN = Path(__file__).with_name("known-differences.txt")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.fidelity", description=__doc__)
    add = parser.add_argument
    add(
        "folder", nargs="?", type=Path, default=OWN_COPY, help="searched for .json files (the project's copy)"
    )
    add(
        "--only",
        action="append",
        metavar="TEXT",
        help="scenarios and tables with this in their name; repeatable",
    )
    add("--rules", choices=RULE_SETS, help="one version (both)")
    add("--runs", type=int, default=RUNS, metavar="N", help=f"of each scenario ({RUNS})")
    add("--seed", type=int, default=0, metavar="N", help="(0)")
    add("--all", action="store_true", help="also print what agrees, and what is not simulated")
    known = parser.add_mutually_exclusive_group()
    known.add_argument("--check", action="store_true", help=f"fail on a difference that {KNOWN.name} lacks")
    known.add_argument("--accept", action="store_true", help=f"write the differences to {KNOWN.name}")
    return parser


def main(arguments: list[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.runs < 20 or not 0 <= options.seed < 2**32:
        parser.error("--runs must be 20 or more, and --seed from 0 to 4294967295.")
    if options.accept and options != parser.parse_args(["--accept"]):
        parser.error("--accept takes no other option, as the list is that of a whole, plain run.")
    try:
        cases = cases_in(options.folder, options.runs, options.seed)
    except GladiatorError as error:
        parser.error(str(error))
    cases = [case for case in cases if options.rules in (None, case.rules)]
    if not (cases := [case for case in cases if any(text in case.name for text in options.only or [""])]):
        parser.error("No scenario or table matches.")

    play.prepare()
    compared, differing, lacking = [], [], Counter[str]()
    with ThreadPool() as pool:
        for case, verdicts in zip(cases, pool.imap(lambda case: case.judge(), cases), strict=True):
            for figure, verdict in verdicts.items():
                name = f"{case.rules} {case.name} {figure}"
                if isinstance(verdict, NotSimulated):
                    lacking[str(verdict)] += 1
                    remark = f"not simulated: needs {verdict}"
                else:
                    compared.append(name)
                    remark = f"agrees: {verdict.text}"
                    if verdict.differs:
                        differing.append(name)
                        print(f"{name}: {verdict.text}", flush=True)
                        continue
                if options.all:
                    print(f"{name}: {remark}")

    if options.accept:
        KNOWN.write_text("".join(f"{name}\n" for name in differing), encoding="utf-8")
    passed = not options.check or _are_known(differing, compared)
    needs = [f"{need} {number}" for need, number in lacking.most_common(3)] + ["..."] * (len(lacking) > 3)
    print(f"{lacking.total()} figures are not simulated" + f" ({', '.join(needs)})" * bool(needs))
    print(f"{len(differing)} of {len(compared)} figures differ")
    return 0 if passed else 1


def _are_known(differing: list[str], compared: list[str]) -> bool:
    known = {line.strip() for line in KNOWN.read_text(encoding="utf-8-sig").splitlines()}
    for name in compared:
        if (name in known) != (name in differing):
            print(f"{'Listed, but now agrees' if name in known else 'NEW DIFFERENCE'}: {name}")
    return known.issuperset(differing)


if __name__ == "__main__":
    sys.exit(main())

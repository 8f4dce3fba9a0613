"""A run's fights: the first million and the latest 100,000 one by one, and those between as spans.

The first million are appended to a file. The rest lie in the checkpoint, so a save is one atomic step.
"""

import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from engine.errors import GladiatorError
from engine.fights.results import OUTCOMES, UNKNOWN_CAUSE, Result, Results, no_results
from engine.game.rules import CAUSES
from engine.runs.headers import Progress
from engine.runs.spans import MEASURES, Span, Spans, joined, merged, no_spans, spans_of
from engine.runs.storage import read_member, reading, writing

FIRST = 1_000_000
LATEST = 100_000
BLOCK = 10_000  # fights leave the latest in whole blocks, so that spans do not depend on when a run was saved
_ROW = Result.dtype.itemsize
_ROWS_A_READ = 100_000
_MAX_SPAN_BYTES = 128 << 20


class FightLog:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.fights = 0
        self.mobs = 0  # how many kinds the file's rows may name
        self._spans: list[Spans] = []  # the last entry is the stretch that is still growing
        self._blocks: list[Results] = []  # the latest fights
        self._waiting: list[Results] = []  # in neither the file nor a block
        self._placed = 0
        self._synced = 0

    @classmethod
    def read(cls, path: Path, checkpoint: zipfile.ZipFile, progress: Progress) -> Self:
        log = cls(path)
        log.fights = log._placed = log._synced = progress.fights
        log.mobs = len(progress.mob_keys)
        latest = np.frombuffer(read_member(checkpoint, "latest.rows", (LATEST + BLOCK) * _ROW), Result.dtype)
        spans = np.frombuffer(read_member(checkpoint, "spans.rows", _MAX_SPAN_BYTES), Span.dtype)
        summed = _summed_up_to(log.fights)
        _check_rows(latest, summed, max(0, log.fights - summed), log.mobs)
        _check_spans(spans, summed, log.mobs)
        if len(spans):
            growing = np.searchsorted(spans["first"], spans["first"][-1])
            log._spans = [spans[:growing], spans[growing:]]
        whole = len(latest) // BLOCK * BLOCK
        log._blocks = [latest[start : start + BLOCK] for start in range(0, whole, BLOCK)]
        log._waiting, log._placed = [latest[whole:]], log.fights - (len(latest) - whole)
        return log

    def add(self, results: Results) -> None:
        if len(results):
            self._waiting.append(results)
            self.fights += len(results)
            self.mobs = max(self.mobs, int(results["mob"].max()) + 1)
            if self.fights - self._placed >= BLOCK:
                self._place()

    def parts(self, after: int = 0) -> Iterator[Results | Spans]:
        """The fights that follow fight `after`, in order. Spans come as one array, with `Span.dtype`."""
        in_file, spans, recent = min(self._placed, FIRST), self.spans, [*self._blocks, *self._waiting]
        for start in range(after, in_file, _ROWS_A_READ):
            count = min(_ROWS_A_READ, in_file - start)
            with reading(self.path), self.path.open("rb") as file:
                file.seek(start * _ROW)
                rows = np.fromfile(file, Result.dtype, count)
                _check_rows(rows, start, count, self.mobs)
            yield rows
        if len(spans := spans[spans["last"] > after]):
            yield spans
        rows = joined([no_results(), *recent])
        rows = rows[np.searchsorted(rows["fight"], after, "right") :]
        for start in range(0, len(rows), _ROWS_A_READ):
            yield rows[start : start + _ROWS_A_READ]

    def holds(self, fights: int) -> bool:
        """Whether each of that many fights is in it once."""
        summed = sum(int(spans["fights"].sum()) for spans in self._spans)
        placed = min(self._placed, FIRST) + summed + BLOCK * len(self._blocks)
        return placed == self._placed and fights == self.fights == placed + sum(map(len, self._waiting))

    @property
    def spans(self) -> Spans:
        return joined([no_spans(), *self._spans])

    def cut_back(self) -> None:
        """Drop what a killed process logged after its last checkpoint."""
        size = min(self.fights, FIRST) * _ROW
        with writing(self.path), self.path.open("ab") as file:
            if file.tell() < size:
                raise GladiatorError(f"{self.path} is damaged: it holds fewer fights than the checkpoint.")
            file.truncate(size)

    def save(self) -> dict[str, bytes | memoryview]:
        """Put the file safely on the disk, and return the rest for the checkpoint."""
        self._place()
        if self._synced < min(self.fights, FIRST):
            with writing(self.path), self.path.open("ab") as file:
                os.fsync(file.fileno())
            self._synced = self.fights
        latest = joined([no_results(), *self._blocks, *self._waiting])
        return {"latest.rows": latest.view(np.uint8).data, "spans.rows": self.spans.view(np.uint8).data}

    def _place(self) -> None:
        rows = joined([no_results(), *self._waiting])
        if len(early := rows[: max(0, FIRST - self._placed)]):
            with writing(self.path), self.path.open("ab") as file:
                file.truncate(self._placed * _ROW)  # a write that failed may have left a part
                file.write(early.view(np.uint8).data)
            rows, self._placed = rows[len(early) :], self._placed + len(early)
        while len(rows) >= BLOCK:
            self._blocks.append(rows[:BLOCK])
            rows, self._placed = rows[BLOCK:], self._placed + BLOCK
        self._waiting = [rows]
        while len(self._blocks) > LATEST // BLOCK:
            self._sum_up(self._blocks.pop(0))

    def _sum_up(self, block: Results) -> None:
        """Stretches double in length as the run does, so each doubling adds a hundred of them."""
        before = int(block["fight"][0]) - 1
        length = BLOCK << (before // FIRST).bit_length() - 1
        if before % length:
            self._spans[-1] = merged(joined([self._spans[-1], spans_of(block)]))
        else:
            self._spans.append(spans_of(block))


def _summed_up_to(fights: int) -> int:
    return max(FIRST, (fights - LATEST) // BLOCK * BLOCK)


def _check_rows(rows: Results, before: int, count: int, mobs: int) -> None:
    if len(rows) != count or not np.array_equal(rows["fight"], np.arange(before + 1, before + count + 1)):
        raise ValueError("fights are missing from it")
    sound = (rows["mob"] >= 0) & (rows["mob"] < mobs) & (rows["outcome"] < len(OUTCOMES))
    sound &= (rows["killed_by"] < len(CAUSES)) | (rows["killed_by"] == UNKNOWN_CAUSE)
    if not (sound.all() and all(np.isfinite(rows[field]).all() for field in (*MEASURES, "damage_by"))):
        raise ValueError("it logs impossible fights")


def _check_spans(spans: Spans, last: int, mobs: int) -> None:
    if sum(spans["fights"].tolist()) != last - FIRST or (len(spans) and spans["last"][-1] != last):
        raise ValueError("fights are missing from it")
    sound = (spans["mob"] >= 0) & (spans["mob"] < mobs) & (spans["fights"] > 0)
    sound &= (spans["outcomes"] >= 0).all(axis=1) & (spans["outcomes"] <= spans["fights"][:, None]).all(
        axis=1
    )
    sound &= (spans["first"] > FIRST) & (spans["first"] <= spans["last"]) & (spans["last"] <= last)
    sound &= np.diff(spans["first"], prepend=0) >= 0
    fields = ("damage_by", "totals", "squares", "least", "most")
    if not (sound.all() and all((np.abs(spans[field]) < 1e100).all() for field in fields)):
        raise ValueError("it logs impossible fights")

"""A run's fights: the first million and the latest 100,000 one by one, and those between as spans.

The first million are appended to a file, each with a checksum. The rest lie in the checkpoint, so a save is
one atomic step.
"""

import hashlib
import os
import secrets
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.fights.results import UNKNOWN_CAUSE, Results, no_results
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import CAUSES
from gladiator_engine.runs import columns
from gladiator_engine.runs.columns import CHECKSUM, ROW_COLUMNS, SPAN_COLUMNS
from gladiator_engine.runs.headers import LogIndex, Progress, Segment, StoredFields
from gladiator_engine.runs.spans import MEASURES, Spans, joined, merged, no_spans, spans_of
from gladiator_engine.runs.storage import read_member, reading, write_atomically, writing

FIRST = 1_000_000
LATEST = 100_000
BLOCK = 10_000  # fights leave the latest in whole blocks, so that spans do not depend on when a run was saved
_ROWS_A_READ = 100_000
_MAX_SPAN_BYTES = 128 << 20
_STRETCHES_NAMED = 3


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
        self._columns: list[StoredFields] = [ROW_COLUMNS]
        self._segments: list[Segment] = []
        self._file: BinaryIO | None = None  # a writer holds it open, so that it outlives a deleted folder

    @classmethod
    def read(cls, path: Path, checkpoint: zipfile.ZipFile, progress: Progress) -> Self:
        log = cls(path)
        log.fights = log._placed = log._synced = progress.fights
        log.mobs = len(progress.mob_keys)
        index = progress.log or columns.version_1_index()
        _check_index(index, min(log.fights, FIRST))
        log._columns, log._segments = [*index.rows], [*index.segments]
        most_bytes = (LATEST + BLOCK) * columns.dtype_of(index.rows[-1]).itemsize
        latest = _records(read_member(checkpoint, "latest.rows", most_bytes), index.rows[-1], ROW_COLUMNS)
        spans = _records(read_member(checkpoint, "spans.rows", _MAX_SPAN_BYTES), index.spans, SPAN_COLUMNS)
        summed = _summed_up_to(log.fights)
        if len(latest) != max(0, log.fights - summed) or not _possible(latest, summed, log.mobs).all():
            raise ValueError("it logs impossible fights")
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
        """The sound fights that follow fight `after`, in order. Spans come as one array."""
        spans, recent = self.spans, [*self._blocks, *self._waiting]
        yield from (rows for rows in self._read_file(after) if len(rows))
        if len(spans := spans[spans["last"] > after]):
            yield spans
        rows = joined([no_results(), *recent])
        rows = rows[np.searchsorted(rows["fight"], after, "right") :]
        for start in range(0, len(rows), _ROWS_A_READ):
            yield rows[start : start + _ROWS_A_READ]

    def lost(self) -> NDArray[np.intp]:
        """The numbers of the fights whose rows are damaged or missing, which `parts` leaves out."""
        missing = np.ones(min(self._placed, FIRST), np.bool_)
        for rows in self._read_file(0):
            missing[rows["fight"] - 1] = False
        return np.flatnonzero(missing) + 1

    def describe_loss(self, lost: NDArray[np.intp]) -> str:
        breaks = np.flatnonzero(np.diff(lost) > 1)
        firsts, lasts = lost[np.append(0, breaks + 1)], lost[np.append(breaks, -1)]
        named = zip(firsts[:_STRETCHES_NAMED], lasts, strict=False)
        stretches = [f"{first:,}" if first == last else f"{first:,} to {last:,}" for first, last in named]
        which = "; ".join(stretches + ["…"] * (len(firsts) > len(stretches)))
        return (
            f"{self.path} is damaged, missing or from another run. It has lost {len(lost):,} of "
            f"{self.fights:,} fights (number {which}), which are left out. The policy is whole."
        )

    def holds(self, fights: int) -> bool:
        """Whether each of that many fights is in it once."""
        summed = sum(int(spans["fights"].sum()) for spans in self._spans)
        placed = min(self._placed, FIRST) + summed + BLOCK * len(self._blocks)
        return placed == self._placed and fights == self.fights == placed + sum(map(len, self._waiting))

    @property
    def spans(self) -> Spans:
        return joined([no_spans(), *self._spans])

    @property
    def index(self) -> LogIndex:
        return LogIndex((*self._columns,), SPAN_COLUMNS, (*self._segments,))

    def start_writing(self, *, damaged: bool = False) -> None:
        """Drop what a killed process logged after its last checkpoint. Of a damaged file, drop nothing."""
        in_file = min(self.fights, FIRST)
        self._segments = [segment for segment in self._segments if segment.after < in_file]
        end = self._offset(self._segments[-1], in_file) if self._segments else 0
        with writing(self.path):
            self._file = self.path.open("a+b", buffering=0)
            end = max(end, self._file.tell()) if damaged else end
            self._file.truncate(end)
        if self._columns[-1] != ROW_COLUMNS:
            self._columns.append(ROW_COLUMNS)
        # A key of its own tells these rows from those of any other run, even a copy of this one.
        self._segments.append(Segment(in_file, end, len(self._columns) - 1, secrets.token_hex(8)))

    def is_in_place(self) -> bool:
        """Whether its path still leads to the file that it writes."""
        with suppress(OSError):
            return bool(self._file and os.path.samestat(os.fstat(self._file.fileno()), self.path.stat()))
        return False

    def move_to(self, path: Path) -> None:
        assert self._file
        with write_atomically(path) as copy:
            self._file.seek(0)
            shutil.copyfileobj(self._file, copy)
        self.close()
        with writing(path):
            self.path, self._file = path, path.open("a+b", buffering=0)

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def save(self) -> dict[str, bytes | memoryview]:
        """Put the file safely on the disk, and return the rest for the checkpoint."""
        self._place()
        if self._file and self._synced < min(self.fights, FIRST):
            with writing(self.path):
                os.fsync(self._file.fileno())
            self._synced = self.fights
        latest = joined([no_results(), *self._blocks, *self._waiting])
        return {"latest.rows": latest.view(np.uint8).data, "spans.rows": self.spans.view(np.uint8).data}

    def _dtype(self, segment: Segment) -> np.dtype[Any]:
        return columns.dtype_of(self._columns[segment.columns] + (CHECKSUM,) * bool(segment.key))

    def _offset(self, segment: Segment, fights: int) -> int:
        """Where the row after that many fights begins."""
        return segment.offset + (fights - segment.after) * self._dtype(segment).itemsize

    def _read_file(self, after: int) -> Iterator[Results]:
        ends = [*(segment.after for segment in self._segments[1:]), min(self._placed, FIRST)]
        for segment, end in zip([*self._segments], ends, strict=False):
            for start in range(max(after, segment.after), end, _ROWS_A_READ):
                dtype, content = self._dtype(segment), b""
                with reading(self.path), suppress(FileNotFoundError), self.path.open("rb") as file:
                    file.seek(self._offset(segment, start))
                    content = file.read(min(_ROWS_A_READ, end - start) * dtype.itemsize)
                stored = np.frombuffer(content, dtype, len(content) // dtype.itemsize)
                rows = columns.converted(stored, self._columns[segment.columns], ROW_COLUMNS)
                sound = _possible(rows, start, self.mobs)
                if segment.key:
                    sound &= stored[CHECKSUM.name] == _checksums(stored, segment.key)
                yield rows if sound.all() else rows[sound]

    def _append(self, rows: Results) -> None:
        assert self._file
        segment = self._segments[-1]
        stored = np.zeros(len(rows), self._dtype(segment))
        stored[[column.name for column in ROW_COLUMNS]] = rows
        stored[CHECKSUM.name] = _checksums(stored, segment.key)
        with writing(self.path), open(self._file.fileno(), "ab", closefd=False) as file:
            file.truncate(self._offset(segment, self._placed))  # a write that failed may have left a part
            file.write(stored.view(np.uint8).data)

    def _place(self) -> None:
        rows = joined([no_results(), *self._waiting])
        if len(early := rows[: max(0, FIRST - self._placed)]):
            self._append(early)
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


def _records(content: bytes, stored: StoredFields, today: StoredFields) -> NDArray[Any]:
    return columns.converted(np.frombuffer(content, columns.dtype_of(stored)), stored, today)


def _checksums(stored: NDArray[Any], key: str) -> NDArray[np.uint64]:
    """A multilinear hash of each row's other 32-bit words. A CRC would take a call for each row."""
    count = stored.itemsize // 4
    weights = np.frombuffer(hashlib.shake_128(key.encode()).digest(8 * count), "<u8").copy()
    fields: Any = stored.dtype.fields
    weights[fields[CHECKSUM.name][1] // 4] = 0
    sums: NDArray[np.uint64] = np.einsum("ij,j->i", stored.view("<u4").reshape(-1, count), weights)
    return sums >> np.uint64(32)


def _possible(rows: Results, before: int, mobs: int) -> NDArray[np.bool_]:
    sound: NDArray[np.bool_] = rows["fight"] == np.arange(before + 1, before + len(rows) + 1)
    sound &= (rows["mob"] >= 0) & (rows["mob"] < mobs) & (rows["outcome"] < len(OUTCOMES))
    sound &= (rows["killed_by"] < len(CAUSES)) | (rows["killed_by"] == UNKNOWN_CAUSE)
    for field in (*MEASURES, "damage_by"):
        if not (finite := np.isfinite(rows[field])).all():
            sound &= finite.reshape(len(rows), -1).all(axis=1)
    return sound


def _check_index(index: LogIndex, in_file: int) -> None:
    columns.check_known(index.spans, SPAN_COLUMNS)
    for stored in index.rows:
        columns.check_known(stored, ROW_COLUMNS)
        columns.dtype_of(stored)  # which refuses a name that comes twice
    starts = [*(segment.after for segment in index.segments), in_file]
    if starts[0] or starts != sorted(starts) or any(s.columns >= len(index.rows) for s in index.segments):
        raise ValueError("the index of its log is impossible")


def _check_spans(spans: Spans, last: int, mobs: int) -> None:
    if sum(spans["fights"].tolist()) != last - FIRST or (len(spans) and spans["last"][-1] != last):
        raise ValueError("fights are missing from it")
    sound = (spans["mob"] >= 0) & (spans["mob"] < mobs) & (spans["fights"] > 0)
    sound &= (spans["outcomes"] >= 0).all(axis=1) & (spans["outcomes"] <= spans["fights"][:, None]).all(
        axis=1
    )
    sound &= (spans["first"] > FIRST) & (spans["first"] <= spans["last"]) & (spans["last"] <= last)
    sound &= np.diff(spans["first"], prepend=0) >= 0
    sound &= (spans["timed_wins"] >= 0) & (spans["timed_wins"] <= spans["fights"])
    fields = ("damage_by", "totals", "squares", "least", "most", "win_ticks", "win_squares")
    if not (sound.all() and all((np.abs(spans[field]) < 1e100).all() for field in fields)):
        raise ValueError("it logs impossible fights")

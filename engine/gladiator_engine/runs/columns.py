"""Stored records name their columns, so a new cause of damage or a new column changes no file format."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import CAUSES
from gladiator_engine.runs.headers import LogIndex, Segment, StoredField, StoredFields
from gladiator_engine.runs.spans import MEASURES, FightSpan

CHECKSUM = StoredField("checksum", "<u4")
# What a column's parts or choices are called today.
_NAMES = {
    **dict.fromkeys(("damage_by", "killed_by"), CAUSES),
    **dict.fromkeys(("outcome", "outcomes"), OUTCOMES),
    **dict.fromkeys(("totals", "squares", "least", "most"), MEASURES),
}


def _columns_of(dtype: Any) -> StoredFields:
    return tuple(
        StoredField(name, dtype[name].base.str, parts=_NAMES[name])
        if dtype[name].shape
        else StoredField(name, dtype[name].str, choices=_NAMES.get(name, ()))
        for name in dtype.names
    )


ROW_COLUMNS, SPAN_COLUMNS = _columns_of(Result.dtype), _columns_of(FightSpan.dtype)


def version_1_index() -> LogIndex:
    """That version stored no index. Never change this."""
    causes = ("bite", "arrow", "blast", "fire", "poison", "potion", "hunger", "fall", "crush")
    outcomes = ("win", "death", "timeout", "self_destruct")
    counts, amounts = ("kills", "decisions", "ticks"), ("reward", "health", "damage_dealt", "damage_taken")
    rows = (
        StoredField("fight", "<i8"),
        *(StoredField(name, "<i4") for name in ("mob", *counts)),
        *(StoredField(name, "<f4") for name in (*amounts, "epsilon")),
        StoredField("damage_by", "<f4", causes),
        StoredField("outcome", "|u1", choices=outcomes),
        StoredField("killed_by", "|u1", choices=causes),
    )
    spans = (
        *(StoredField(name, "<i8") for name in ("first", "last", "mob", "fights")),
        StoredField("outcomes", "<i8", outcomes),
        StoredField("killed_by", "<i8", causes),
        StoredField("damage_by", "<f8", causes),
        *(
            StoredField(name, "<f8", (*counts, *amounts, "epsilon"))
            for name in ("totals", "squares", "least", "most")
        ),
    )
    return LogIndex((rows,), spans, (Segment(0, 0, 0, ""),))


def dtype_of(columns: StoredFields) -> np.dtype[Any]:
    return np.dtype([(c.name, c.type, (len(c.parts),) if c.parts else ()) for c in columns], align=True)


def check_known(columns: StoredFields, today: StoredFields) -> None:
    """Refuse what could be read only by dropping some of it."""
    known = {column.name: column for column in today}
    for column in columns:
        ours = known.get(column.name)
        if not ours or (bool(column.parts), bool(column.choices)) != (bool(ours.parts), bool(ours.choices)):
            strange = {column.name}
        else:
            strange = {*column.parts, *column.choices} - {*ours.parts, *ours.choices}
        if strange:
            raise GladiatorError(f"It logs {min(strange)!r}, which this Gladiator does not know. Upgrade.")


def converted(stored: NDArray[Any], columns: StoredFields, today: StoredFields) -> NDArray[Any]:
    """As today's records. What the stored ones lack is 0."""
    dtype = Result.dtype if today == ROW_COLUMNS else FightSpan.dtype
    if columns == today and stored.itemsize == dtype.itemsize:
        return stored.view(dtype)
    records = np.zeros(len(stored), dtype)
    for column in columns:
        values = stored[column.name]
        places = [_NAMES[column.name].index(name) for name in column.parts or column.choices]
        if column.parts:
            records[column.name][:, places] = values
        elif column.choices:
            choices = np.array([*places, UNKNOWN_CAUSE])
            records[column.name] = choices.take(values.astype(np.intp), mode="clip")
        else:
            records[column.name] = values
    return records

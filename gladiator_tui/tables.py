"""The dictionaries of a `Policy`. A change to one reaches the policy, or is refused."""

from typing import Any, NoReturn, Self

import numpy as np

from gladiator_engine.errors import GladiatorError, unknown


class Fixed(dict[str, Any]):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise GladiatorError("A policy's tables, actions and features are fixed by its bot's file.")

    __delitem__ = clear = pop = popitem = setdefault = _refuse

    def __setitem__(self, name: str, value: Any) -> None:
        self._refuse()

    def update(self, *others: Any, **named: Any) -> None:
        for name, value in dict(*others, **named).items():
            self[name] = value

    def __ior__(self, other: Any) -> Self:  # type: ignore[override, misc]
        self.update(other)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy belongs to no policy, so it is a plain dictionary."""
        return dict, (dict(self),)


class Tables(Fixed):
    """An array that is assigned is copied into the policy's own."""

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self:
            raise unknown("table", str(name), self)
        own, new = self[name], np.asarray(value)
        if new.shape != own.shape or new.dtype.kind not in "biuf":
            raise GladiatorError(f"The table {name} takes an array of numbers with the shape {own.shape}.")
        with np.errstate(all="ignore"):
            fitted = new.astype(own.dtype)
        counts = own.dtype.kind == "u"
        if not (fitted == new if counts else np.isfinite(fitted)).all():
            raise GladiatorError(
                f"The table {name} takes {'whole numbers from 0' if counts else 'finite numbers'}."
            )
        own[:] = fitted


class Copies(Fixed):
    """The tables of an agent in Python, which never reads them."""

    def __init__(self, arrays: dict[str, Any]) -> None:
        super().__init__(arrays)
        for array in arrays.values():
            array.flags.writeable = False

    def __setitem__(self, name: str, value: Any) -> None:
        raise GladiatorError("These tables only show what the agent has learned. Change the agent itself.")

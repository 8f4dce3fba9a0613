"""What a person means to do, worked out from key presses alone.

A terminal reports no releases. A key that is held comes once, again after a delay, and then in quick repeats,
which stop for good when another key is pressed. So a tap stays in force until it is countermanded, and a key
counts as released only when its repeats stop by themselves.
"""

import math

REPEAT_GAP = 0.11  # seconds; presses of one key that come closer together are its repeats
_TOGETHER = 0.12  # seconds within which two directions make a diagonal
_FIRST_DELAY = 0.75  # the longest that keyboards usually wait before they repeat
_JUMP_SECONDS = 0.2  # so that a jump which is asked for just before landing is made
_AHEAD, _ASIDE = ("forward", "sprint", "back"), ("left", "right")
_TURNS = {
    "turn_left": ("turn", -1),
    "turn_right": ("turn", 1),
    "look_up": ("pitch", -1),
    "look_down": ("pitch", 1),
}
_TAP_DEGREES = {"turn": 10.0, "pitch": 5.0}
_REPEAT_SHARE = 0.7  # of a tap's degrees


class Intentions:
    def __init__(self, weapon: str = "sword") -> None:
        self.move, self.strafe, self.crouch = "stand", "straight", False
        self.weapon = self.item = weapon  # what it attacks with, and what it wants in hand
        self.using = ""  # "bow" or "block"
        self.attack = self.next_target = False  # until they have been carried out
        self.degrees = {"turn": 0.0, "pitch": 0.0}  # yet to be turned
        self.keeps_attacking = False
        self._jumps_until = self._pressed_at = -math.inf
        self._use_ends = math.inf
        self._last, self._repeating = "", False

    def press(self, control: str, now: float) -> None:
        self.wait_until(now)
        gap, again = now - self._pressed_at, control == self._last
        if self._repeating and not again:
            self._use_ends, self.keeps_attacking = (
                math.inf,
                self.keeps_attacking and control not in ("bow", "block"),
            )
        self._repeating = again and gap < REPEAT_GAP
        if control in _AHEAD + _ASIDE:
            self._head(
                control, joins=self._last in _AHEAD + _ASIDE and gap < (_FIRST_DELAY if again else _TOGETHER)
            )
        elif control.removesuffix("_far") in _TURNS:
            self._turn(control)
        elif control in ("bow", "block"):
            self._use(control, now)
        elif control == "attack":
            self.keeps_attacking, self.attack = self._repeating, self.attack or not self._repeating
            self.using, self.item = "", self.weapon
        elif control in ("sword", "axe", "hand"):
            self.using, self.weapon, self.item = "", control, control
        elif control == "jump":
            self._jumps_until = now + _JUMP_SECONDS
        elif control == "stop":
            self.move, self.strafe, self.keeps_attacking = "stand", "straight", False
        elif control == "crouch":
            self.crouch ^= not self._repeating
        elif control == "target":
            self.next_target = not self._repeating
        else:
            raise ValueError(f"There is no control named {control}.")
        self._last, self._pressed_at = control, now

    def wait_until(self, now: float) -> None:
        """Let go of a key whose repeats have stopped."""
        if now >= self._use_ends:
            self.using, self._use_ends = "", math.inf
        if self._repeating and now - self._pressed_at >= REPEAT_GAP:
            if self._last in _AHEAD + _ASIDE:
                self.move, self.strafe = "stand", "straight"
            elif self._last == "attack":
                self.keeps_attacking = False
            self._last, self._repeating = "", False

    def jumps(self, now: float) -> bool:
        return now < self._jumps_until

    def _head(self, direction: str, joins: bool) -> None:
        if not joins:
            self.move, self.strafe = "stand", "straight"
        if direction in _AHEAD:
            self.move = direction
        else:
            self.strafe = direction

    def _turn(self, control: str) -> None:
        axis, sign = _TURNS[control.removesuffix("_far")]
        degrees = _TAP_DEGREES[axis] * (4.5 if control.endswith("_far") else 1)
        pending = max(0.0, sign * self.degrees[axis])
        if self._repeating:  # which must not pile up, or the view would turn on after the key is let go
            self.degrees[axis] = sign * min(pending + _REPEAT_SHARE * degrees, 2 * degrees)
        else:
            self.degrees[axis] = sign * (pending + degrees)

    def _use(self, control: str, now: float) -> None:
        """A second press may be the first of the repeats, so it ends the use only if no other follows."""
        if self.using == control:
            self._use_ends = now + REPEAT_GAP
        else:
            self.using, self._use_ends, self.attack, self.keeps_attacking = control, math.inf, False, False
            self.item = "bow" if control == "bow" else "shield"

"""What only a person who plays needs to see: what is in force, and the score."""

from gladiator_engine.bots.layout import Layout
from gladiator_engine.fights.frames import Decision
from gladiator_engine.live.playing import PlaySnapshot
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, flowed, gauge, spread, width_of
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.status import StatusBar

_LIT_BY = {  # a key's name in the panel, and the action that lights it
    "w": "forward",
    "a": "left",
    "s": "back",
    "d": "right",
    "e sprint": "sprint",
    "x stop": "",
    "space jump": "jump",
    "j attack": "attack",
    "k bow": "bow",
    "l block": "block",
    "c crouch": "crouch",
}
_ENDINGS = {"win": ("YOU WON", "good"), "death": ("YOU DIED", "bad"), "timeout": ("OUT OF TIME", "accent")}


class ControlsPanel(Panel):
    NAME = "your keys"
    ABOUT = (
        "The keys that are in force are lit. The bar is the charge of your weapon, or the draw of the bow."
    )

    def follow(self, snapshot: RunSnapshot) -> None:
        frame = snapshot.frame
        lit = _in_force(snapshot.policy.layout, frame.decision) if frame and frame.decision else set()
        if frame:
            marks = frame.player.marks
            lit = lit - {"bow"} | {
                name for name, mark in (("bow", "drawing"), ("block", "blocking")) if mark in marks
            }
            lit |= {"attack"} if frame.player.swing else set()
        recharge, draw = frame.decision.bins if frame and frame.decision else (0, 0)
        steps = len(snapshot.policy.layout.features[0].up_to)
        bar = ("draw", draw / steps) if frame and frame.held == "bow" else ("charge", 1 - recharge / steps)
        pitch = None if snapshot.policy.bot.aim.pitch or not frame else round(frame.pitch)
        self.show(tuple(sorted(lit)), bar, pitch)

    def draw(self, lit: tuple[str, ...], bar: tuple[str, float], pitch: int | None) -> list[Line]:
        (width, height), (name, share) = self.size, bar
        looking = "" if pitch is None else f"arrows turn · {abs(pitch)}° {'up' if pitch < 0 else 'down'}"
        self.label(self.NAME, looking)
        keys = flowed((_key(text, action in lit) for text, action in _LIT_BY.items()), width, "  ")
        ink = "good" if share == 1 else "accent"
        return [*keys[: height - 1], [Span(f"{name:<7}", "dim"), *gauge(share, width - 7, ink)]]


def _in_force(layout: Layout, decision: Decision) -> set[str]:
    return {table.actions[one.action] for table, one in zip(layout.tables, decision.choices, strict=True)}


def _key(text: str, lit: bool) -> Line:
    key, space, does = text.partition(" ")
    return (
        [Span(text, "bold ground on accent")]
        if lit
        else [Span(key, "bold accent"), Span(space + does, "dim")]
    )


def score_text(snapshot: PlaySnapshot) -> str:
    score, best = snapshot.score, f" · best {snapshot.most_kills} kills" * (snapshot.most_kills > 1)
    others = score.total() - score["win"] - score["death"]
    return f"won {score['win']} · lost {score['death']}" + f" · drawn {others}" * bool(others) + best


class ScoreBar(StatusBar):
    NAME, ABOUT = "score", "The fights that you have won and lost. Any other ending is a draw."

    def follow(self, snapshot: RunSnapshot) -> None:
        assert isinstance(snapshot, PlaySnapshot)
        if snapshot.position or snapshot.phase == "compiling":
            return super().follow(snapshot)
        if snapshot.moment == "over" and snapshot.frame:
            mode = _ENDINGS.get(snapshot.frame.outcome or "", ("OVER", "accent"))
            prompt = "enter: next fight"
        elif snapshot.moment == "ready" or snapshot.paused:
            mode, prompt = ("PAUSED" if snapshot.paused else "READY", "text"), "move or attack to go"
        else:
            mode, prompt = ("FIGHT", "you"), f"fight {snapshot.fights_done + 1}"
        facts = [[Span(prompt, "bold")], [Span(f"aim {'on' if snapshot.aims else 'off'}", "dim", "aim")]]
        facts += [[Span(f"speed {snapshot.speed:g}×", "dim")]] * (snapshot.speed != 1)
        self.show(mode, tuple(facts), score_text(snapshot))

    def draw(self, mode: tuple[str, str], facts: tuple[Line, ...], saved: str) -> list[Line]:
        width, score = self.size.width - 1, [Span(saved, "bold")]
        line = [Span(f" {mode[0]} ", f"bold ground on {mode[1]}", "pause"), Span(" ")]
        line += as_many_as_fit(facts, width - width_of(line) - width_of(score) - 1, " · ")
        return [spread(line, score, width)]

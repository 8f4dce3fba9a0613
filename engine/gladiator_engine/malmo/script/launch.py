"""Runs a script as Python would, with the simulator in Malmo's place, and sums up what came of it."""

import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Client
from pathlib import Path
from types import ModuleType, TracebackType

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.script.installing import install, reach_children
from gladiator_engine.malmo.script.old_python import ScriptLoader, allow_old_python
from gladiator_engine.malmo.script.options import ScriptOptions
from gladiator_engine.malmo.script.portable.patches import is_scripts_thread
from gladiator_engine.malmo.script.remedies import remedy_for
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.host import MissionHost
from gladiator_engine.malmo.server.versions import OLD_VERSIONS

INTERRUPTED, TERMINATED = 130, 143
_MOST_IGNORED_STOPS = 100  # a bare `except:` swallows them
_ENGINE = str(Path(__file__).parents[2])


def launch(script: Path, arguments: list[str], options: ScriptOptions) -> int:
    """Returns the exit code. The process is the script's from here on, so nothing is undone."""
    told = False

    def compiling(share: float) -> None:
        nonlocal told
        if not told:
            told = True
            print("gladiator: Compiling the simulator (first launch only)...", file=sys.stderr, flush=True)

    MissionHost.prepare(compiling)
    return _Launch(script, arguments, options).run()


class _Launch:
    def __init__(self, script: Path, arguments: list[str], options: ScriptOptions) -> None:
        self._script, self._arguments, self._run = script, arguments, ScriptRun(options)
        self._stopped: tuple[str, int] | None = None  # why, and the exit code
        self._ignored_stops, self._began, self._process = 0, time.monotonic(), os.getpid()
        self._saver = self._monitor_link = None
        if options.out:
            from gladiator_engine.malmo.script.saving import ScriptSaver

            self._saver = ScriptSaver(Path(options.out).absolute(), script, self._run)
            self._run.on_ending.append(self._saver.add)
        if options.monitor or options.speed:
            from gladiator_engine.malmo.script.monitor_link import MonitorLink

            monitor = options.monitor and Client(options.monitor[0], authkey=options.monitor[1])
            self._run.watcher = self._monitor_link = MonitorLink(self._run, monitor)

    def run(self) -> int:
        run = self._run
        undo = install(run)
        if not run.options.python:
            allow_old_python(undo, run.options.version in OLD_VERSIONS)
            reach_children(run)
        os.environ.setdefault("MALMO_XSD_PATH", str(_schemas_for(self._script)))
        run.on_stop, self._began = self._stop, time.monotonic()
        signal.signal(signal.SIGTERM, lambda *_: run.stop("by a signal", TERMINATED))
        try:
            code = self._execute_under(run.options.python) if run.options.python else self._execute()
            run.clock.leave()
            while code != INTERRUPTED and (others := _other_threads()):
                others[0].join()
        except KeyboardInterrupt:
            code = INTERRUPTED
        except SystemExit:  # a signal came while it waited for the threads
            code = 0
        finally:
            self._finish()
        if code == INTERRUPTED:
            self._stop("", code)  # or Python would wait for the script's threads
        return self._stopped[1] if self._stopped and code == 0 else code

    def _execute_under(self, python: str) -> int:
        from gladiator_engine.malmo.script.other_python import OtherPython

        command = [python, "--", str(self._script), *self._arguments]  # its name may begin with a hyphen
        return OtherPython(self._run.clock, self._advise).run(command)

    def _execute(self) -> int:
        path = self._script.absolute()
        main = ModuleType("__main__")
        main.__file__, main.__loader__ = str(path), ScriptLoader("__main__", str(path))
        sys.modules["__gladiator_main__"], sys.modules["__main__"] = sys.modules["__main__"], main
        sys.argv = [str(self._script), *self._arguments]
        sys.path.insert(0, str(path.resolve().parent))
        try:
            exec(ScriptLoader("__main__", str(path)).get_code("__main__"), vars(main))
        except SystemExit as ending:
            if ending.code is None or isinstance(ending.code, int):
                return ending.code or 0
            print(ending.code, file=sys.stderr)
            return 1
        except BaseException as error:
            error.__traceback__ = (
                None if isinstance(error, SyntaxError) else _from_script(error.__traceback__)
            )
            sys.excepthook(type(error), error, error.__traceback__)
            self._advise("".join(traceback.format_exception_only(error)))
            return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
        return 0

    def _advise(self, error: str) -> None:
        options = self._run.options
        if remedy := remedy_for(error, options.version, options.python or sys.executable):
            self._run.log.add_once("error", remedy)

    def _stop(self, why: str, code: int) -> None:
        self._stopped, self._run.clock.interrupt = self._stopped or (why, code), self._interrupt
        self._count_stop()

    def _interrupt(self) -> None:
        self._count_stop()
        raise SystemExit(self._stopped[1] if self._stopped else 0)

    def _count_stop(self) -> None:
        self._ignored_stops += 1
        if self._ignored_stops > _MOST_IGNORED_STOPS and self._stopped:
            self._finish()
            os._exit(self._stopped[1])

    def _finish(self) -> None:
        if os.getpid() != self._process:  # a forked child, or this has been done
            return
        run, self._process = self._run, 0
        with run.clock.lock:
            for mission in run.playing:  # one that the script left for good counts as far as it went
                if mission.state.ticks and not self._stopped:
                    mission.end()
            lines = self._summary()
            if self._monitor_link:
                self._monitor_link.send()
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        with suppress(OSError, ValueError):
            print("\n".join(lines), file=sys.__stderr__, flush=True)

    def _summary(self) -> list[str]:
        run, seconds = self._run, time.monotonic() - self._began
        lines = [f"The script was stopped, {self._stopped[0]}."] if self._stopped else []
        lines.append(
            f"{run.ended:,} mission{'s' * (run.ended != 1)}, {run.seconds:,.1f} s by the script's clock, "
            f"in {seconds:,.1f} s ({run.seconds / seconds:,.0f} times real time). Seed {run.seed}."
        )
        if self._saver:
            self._run.on_ending.clear()
            try:
                kept = self._saver.close()
                lines.append(f"Saved in {self._saver.folder}." if kept else "There was no mission to save.")
            except GladiatorError as error:
                lines.append(f"Error: {error}")
                self._stopped = "", 1
        if run.log.notes:
            lines.append("What the script needed and did not get, or may not have meant:")
        return [f"gladiator: {line}" for line in lines] + [
            f"  {kind}: {text}" for kind, text in run.log.notes
        ]


def _other_threads() -> list[threading.Thread]:
    """Those that Python would wait for. A pool's idle threads end only when Python does."""
    return [
        thread
        for thread in threading.enumerate()
        if not thread.daemon and thread is not threading.current_thread() and is_scripts_thread(thread)
    ]


def _from_script(trace: TracebackType | None) -> TracebackType | None:
    while trace and trace.tb_frame.f_code.co_filename.startswith(_ENGINE):
        trace = trace.tb_next
    return trace


def _schemas_for(script: Path) -> Path:
    """Scripts insist on MALMO_XSD_PATH, or find Malmo's files by it. Many lie within Malmo's folder."""
    near = (folder / "Schemas" for folder in script.resolve().parents)
    return next(filter(Path.is_dir, near), script.resolve().parent)

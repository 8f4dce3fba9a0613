"""Runs jobs on a Ray cluster. The code and each job are sent along, so its machines need no shared disk."""

import logging
import os
import socket
import sys
from contextlib import ExitStack, nullcontext, redirect_stdout
from importlib import resources
from importlib.util import find_spec
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from gladiator_engine.errors import GladiatorError
from gladiator_engine.sweeps.pools import RETRIES, TRIALS, Work

_PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite the name, on any system this binds Ray to loopback, and stops it looking for a public address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
_JOIN = "\nThis machine must be a node of the cluster. Join it first: ray start --address HOST:PORT"


class RayPool:
    def __init__(self, address: str, cores: int, work: Work = TRIALS) -> None:
        """The address `local` starts a cluster with that many cores, on loopback."""
        if not find_spec("ray"):
            raise GladiatorError("--ray needs Ray. Install it with: pip install 'gladiator-tui[ray]'")
        local = address == "local"
        if local:
            os.environ.update(_PRIVATE)
        elif address != "auto":
            _check_reachable(address)
        import ray

        code = {"py_modules": [str(resources.files(name)) for name in ("gladiator_engine", "gladiator_tui")]}
        options: dict[str, Any] = {"runtime_env": code | {"excludes": ["__pycache__", "*.policy"]}}
        options |= {"logging_level": logging.ERROR, "log_to_driver": False}
        if local:
            options |= {"num_cpus": cores, "num_gpus": 0, "resources": {"TPU": 0}, "include_dashboard": False}
        # Even with the dashboard and statistics off, Ray's API server asks cloud metadata addresses which
        # cloud it is in. Jobs do not need that server. Finding a TPU would ask them too.
        unstarted = mock.patch("ray._private.node.Node.start_api_server") if local else nullcontext()
        try:
            with unstarted:
                ray.init(address, **options)
        except Exception as error:
            ray.shutdown()
            raise GladiatorError(f"Cannot use Ray at {address}: {error}{_JOIN * (not local)}") from None
        self._ray: Any = ray
        self._attempt = self._ray.remote(num_cpus=1, max_retries=RETRIES)(work.attempt)
        self._failure = work.failure
        self._running: dict[Any, Any] = {}
        self._undo = ExitStack()
        self._undo.enter_context(redirect_stdout(sys.stderr))  # Ray prints its warnings among our results
        self._undo.callback(ray.shutdown)

    @property
    def size(self) -> int:
        return max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def submit(self, job: Any) -> None:
        self._running[self._attempt.remote(job)] = job

    def finished(self, timeout: float) -> list[tuple[Any, Any]]:
        ready, _ = self._ray.wait(list(self._running), timeout=timeout)
        return [(self._running.pop(reference), self._result(reference)) for reference in ready]

    def close(self) -> None:
        self._undo.close()

    def _result(self, reference: Any) -> Any:
        errors = self._ray.exceptions
        try:
            return self._ray.get(reference)
        except (errors.RayTaskError, errors.RuntimeEnvSetupError) as error:  # `attempt` itself raises nothing
            cause = str(error).strip().splitlines()[-1]
            raise GladiatorError(
                f"Ray cannot start a job: {cause} Install Gladiator on each machine."
            ) from None
        except errors.RayError as error:
            return self._failure(f"Ray lost it ({type(error).__name__}).")


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
        if not url.hostname or not url.port:
            raise ValueError
        socket.create_connection((url.hostname, url.port), timeout=10).close()
    except ValueError:
        raise GladiatorError(f"--ray takes local, auto or HOST:PORT, not {address!r}.") from None
    except OSError as error:
        raise GladiatorError(
            f"No Ray cluster answers at {address}: {error.strerror or error}.{_JOIN}"
        ) from None

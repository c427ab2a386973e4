"""Jobs on Ray Data, with one report in each block."""

import json
import logging
import os
import socket
import sys
import warnings
from collections.abc import Generator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial
from typing import Any
from unittest.mock import patch

from tieout.batch.requests import Request, Row
from tieout.batch.work import ONE_THREAD, Job, Settings, answer_job
from tieout.errors import InputError

LOCAL = "local"
_CONNECT_SECONDS = 10
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


def run_on_ray(
    jobs: Sequence[Job], settings: Settings, workers: int | None = None, address: str = LOCAL
) -> Generator[Row]:
    """Each report's rows once it is done. A job whose worker dies twice gives none."""
    # Ray reads these when it is first imported.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == LOCAL:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On any system: loopback only.
    import ray

    # Ray prints its own troubles to standard output, which is for results.
    with redirect_stdout(sys.stderr):
        try:
            _start(workers) if address == LOCAL else _connect(address)
            for block in _answered(jobs, settings, workers).iter_batches(batch_size=None):
                for rows in block["rows"]:
                    yield from json.loads(rows)
        finally:
            ray.shutdown()


def _start(workers: int | None) -> None:
    import ray

    # With the dashboard and usage statistics off, Ray still starts the dashboard's process, and
    # that asks the cloud providers' metadata addresses where it runs. So does a search for TPUs.
    # No public setting of Ray 2.61 keeps that process from starting or from asking.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            LOCAL,
            num_cpus=workers,
            num_gpus=0,
            resources={"TPU": 0},
            include_dashboard=False,
            **_QUIET,
        )


def _connect(address: str) -> None:
    import ray

    host, _, port = address.rpartition(":")
    try:
        # Ray itself would go on trying for many minutes.
        if port.isdecimal():
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        ray.init(address, **_QUIET)
    except (OSError, OverflowError, ValueError) as error:
        raise InputError(
            f"No Ray cluster answers at {address}. Give its head's HOST:PORT, or --ray alone."
        ) from error


def _answered(jobs: Sequence[Job], settings: Settings, workers: int | None) -> Any:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.max_errored_blocks = -1
    items = [{"requests": json.dumps([asdict(request) for request in job])} for job in jobs]
    with warnings.catch_warnings(action="ignore"):
        return ray.data.from_items(items, override_num_blocks=len(items)).map(
            partial(_answer, settings=settings),
            compute=ray.data.TaskPoolStrategy(size=workers),
            num_cpus=1,
            # By default a report that kills its worker is tried for ever.
            max_retries=1,
        )


def _answer(item: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """Rows travel as JSON, since Arrow would want each field to have one type."""
    os.environ.update(ONE_THREAD)
    job = [Request(**fields) for fields in json.loads(item["requests"])]
    return {"rows": json.dumps(list(answer_job(job, settings)))}

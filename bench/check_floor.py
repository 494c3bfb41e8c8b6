"""Times only what the driver and cuFFT must do for a suite, which no harness can take less than.

usage: check_floor.py CASES.json PROCESSES LIBCUFFT...

Each library gets PROCESSES processes, which share out its plans. With one each, the libraries take turns, since
warm contexts only slow each other down. Each distinct plan is made once. For each of its cases, one input goes
up, the plan runs twice, and both outputs come down, through page-locked memory. Nothing is generated, compared,
hashed or stored. It prints the seconds until the last output has arrived, without Python's own start.
"""

from __future__ import annotations

import ctypes
import json
import math
import multiprocessing
import random
import sys
import time
from multiprocessing.queues import Queue
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Semaphore
from pathlib import Path

import numpy as np
from check_peer import GPU, Case, call

Group = list[Case]


def groups_of(path: Path) -> list[Group]:
    """Returns the cases by plan. They are shuffled, or processes would compile the same kernels side by side."""
    groups: dict[tuple[object, ...], Group] = {}
    for entry in json.loads(path.read_text())["cases"]:
        case = Case(entry["name"])
        groups.setdefault((case.kind, case.precision, *case.dims, case.batch, case.in_place), []).append(case)
    return random.Random(0).sample(list(groups.values()), len(groups))


def bytes_of(case: Case) -> list[int]:
    """Returns the size of the input and of the output."""
    size = np.dtype(case.precision.storage).itemsize
    return [math.prod(case.shape(side)) * size for side in (case.complex_in, case.complex_out)]


def run_group(gpu: GPU, host: ctypes.c_void_p, group: Group) -> None:
    case = group[0]
    in_bytes, out_bytes = bytes_of(case)
    target = gpu.source if case.in_place else gpu.result
    handle = gpu.plan(case)
    for _ in group:
        call(gpu.driver, "cuMemcpyHtoDAsync_v2", gpu.source, host, in_bytes, None)
        for _ in range(2):
            call(gpu.cufft, "cufftXtExec", handle, gpu.source, target, -1 if case.complex_out else 1)
            call(gpu.driver, "cuMemcpyDtoHAsync_v2", host, target, out_bytes, None)
        call(gpu.driver, "cuCtxSynchronize")
    call(gpu.cufft, "cufftDestroy", handle)


def work(library: str, groups: list[Group], taken: Synchronized[int], turn: Semaphore, ends: Queue[float]) -> None:
    gpu, host = GPU(library), ctypes.c_void_p()
    call(gpu.driver, "cuMemAllocHost_v2", ctypes.byref(host), max(max(bytes_of(group[0])) for group in groups))
    with turn:
        while True:
            with taken.get_lock():
                at, taken.value = taken.value, taken.value + 1
            if at >= len(groups):
                break
            run_group(gpu, host, groups[at])
    ends.put(time.monotonic())


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    groups, count = groups_of(Path(sys.argv[1])), int(sys.argv[2])
    forking = multiprocessing.get_context("fork")
    ends: Queue[float] = forking.Queue()
    turn, processes = forking.Semaphore(1 if count == 1 else count * len(sys.argv[3:])), []
    for library in sys.argv[3:]:
        taken = forking.Value("i", 0)
        processes += [forking.Process(target=work, args=(library, groups, taken, turn, ends)) for _ in range(count)]
    start = time.monotonic()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    if any(process.exitcode for process in processes):
        sys.exit("a process failed")
    print(f"{max(ends.get() for _ in processes) - start:.2f}")


if __name__ == "__main__":
    main()

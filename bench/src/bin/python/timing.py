"""Times contenders side by side, as bench/src/timing.rs does, and prints a line for main.rs."""

import json
import time
from collections.abc import Callable, Mapping
from timeit import Timer

Job = Callable[[], object]

ROUNDS = 21
FEWEST_ROUNDS = 3
SECONDS_FOR_A_RACE = 3
SHORTEST_SAMPLE_SECONDS = 0.002


def best_times(jobs: list[Job]) -> list[float]:
    timers = [Timer(job) for job in jobs]
    calls = [calls_per_sample(timer) for timer in timers]
    best = [float("inf")] * len(jobs)
    start = time.monotonic()
    for done in range(ROUNDS):
        if done >= FEWEST_ROUNDS and time.monotonic() - start > SECONDS_FOR_A_RACE:
            break
        best = [min(so_far, timer.timeit(count) / count) for so_far, timer, count in zip(best, timers, calls)]
    return best


def calls_per_sample(timer: Timer) -> int:
    calls = 1
    while timer.timeit(calls) < SHORTEST_SAMPLE_SECONDS:
        calls *= 2
    return calls


def race(job: str, ours: Job, peers: Mapping[str, Job], target: float, items: int = 1) -> None:
    """Reports our time for each of a job's items, beside that of the fastest peer."""
    our_time, *their_times = best_times([ours, *peers.values()])
    theirs, peer = min(zip(their_times, peers))
    report(job, our_time / items, peer, theirs / items, target)


def report(job: str, ours: float, peer: str, theirs: float, target: float) -> None:
    print(json.dumps({"job": job, "ours": ours, "peer": peer, "theirs": theirs, "target": target}), flush=True)

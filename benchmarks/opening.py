"""From a file's name to its first picture, with the kernels loaded; and reading call logs."""

import gzip

import dcinspect
from benchmarks.measure import Row, least, under
from benchmarks.workloads import LONG, SHORT, show, workload


def first_frame(path) -> None:
    show(dcinspect.open(path), 0)


def rows():
    for extension in (".dccap", ".dctrace"):
        first_frame(workload("game", SHORT, extension))
        taken = least(2, first_frame, workload("game", LONG, extension))
        yield under(f"The first of 10,000 frames of a `{extension}`", taken, 1)
    for extension, opener in ((".jsonl", open), (".jsonl.gz", gzip.open)):
        path = workload("game", 200, extension)
        with opener(path, "rb") as file:
            rate = sum(1 for _ in file) / least(2, dcinspect.open, path)
        yield Row(f"A `{extension}` call log", f"{rate / 1e6:.1f} million lines a second", "1 million", rate >= 1e6)

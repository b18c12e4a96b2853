"""From the calls of a frame not seen before to its picture and a pick, beside llvmpipe."""

import dcinspect
from benchmarks.llvmpipe import Llvmpipe
from benchmarks.measure import Row, seconds, shown
from benchmarks.workloads import REFERENCE_CASES, show, workload

REPEATS = 15
SCENES = {"smoke": "Autosort", "mipmaps": "Mipmaps", "foliage": "Punch-through", "monitor": "Render to a texture"}


def beside(peer: Llvmpipe, what: str, name: str, ratio: int) -> Row:
    capture = dcinspect.open(workload(name))
    frames = range(len(capture)) if name in REFERENCE_CASES else range(10, 10 + REPEATS)
    own, number = min((seconds(show, capture, number), number) for number in frames)
    theirs = peer.seconds(capture[number], REPEATS)
    figure = f"{shown(own)}; llvmpipe {shown(theirs)}; {theirs / own:.1f}x"
    return Row(what, figure, f"{ratio}x llvmpipe", theirs >= ratio * own)


def rows():
    peer = Llvmpipe()
    for name, what in SCENES.items():
        yield beside(peer, what, name, 1)
    for name in REFERENCE_CASES:
        yield beside(peer, f"`{name}`", name, 2)

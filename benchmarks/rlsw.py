"""The reference view beside the real rlsw, and what each of its switches changes."""

import ctypes

import dcinspect
from benchmarks.measure import Row, Skipped, least, shown
from benchmarks.workloads import REFERENCE_CASES, reference_case, workload
from dcinspect.core.analysis.compare_switches import switch_effects
from dcinspect.core.rlsw.replay import ReferenceReplay
from tests.rlsw.peers import RealRlsw, load_rlsw

REPEATS = 11


def view_seconds(capture, *switches: str) -> float:
    return least(REPEATS, ReferenceReplay(capture.trace).draw, len(capture) - 1, frozenset(switches))


def real_seconds(capture) -> float:
    """rlsw only draws finished arrays, and the cost of ctypes is taken off."""
    peer = RealRlsw(capture.trace)
    peer.draw(0)
    steps, idle = peer.draw(len(capture) - 1), ctypes.CDLL(peer.sw._name).swGetError
    drawing = least(REPEATS, lambda: [function(*args) for function, args in steps])
    calling = least(REPEATS, lambda: [idle(*args) for _, args in steps])
    peer.close()
    return drawing - calling


def beside(name: str, capture, ratio: int = 0) -> Row:
    own, theirs = view_seconds(capture), real_seconds(capture)
    row = Row(f"The reference view of `{name}`", f"{shown(own)}; rlsw {shown(theirs)}; {theirs / own:.1f}x")
    return row._replace(target=f"{ratio}x rlsw", met=theirs >= ratio * own) if ratio else row


def rows():
    captures = {name: dcinspect.open(workload(name)) for name in ("game", "smoke")}
    plain = view_seconds(captures["smoke"])
    for effect in switch_effects(captures["smoke"], -1):
        change = view_seconds(captures["smoke"], effect.name) / plain - 1
        yield Row(f"`{effect.name}` on `smoke`", f"{change:+.0%} time; {effect.changed_pixels:,} pixels change")
    if load_rlsw() is None:
        raise Skipped("needs the real rlsw, from the package raylib-software")
    for name, capture in captures.items():
        yield beside(name, capture)
    for name in REFERENCE_CASES:
        yield beside(name, dcinspect.open(reference_case(name)), 5)

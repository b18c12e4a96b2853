import numpy as np
import pytest

from dcinspect import InputError
from dcinspect.core.analysis.console_log import AVERAGE_STRIP, KEYS, read_reports
from dcinspect.core.analysis.console_stats import Alignment, compare

GLDC = (
    "[GLdc F#{n}] arr={draw_arrays_calls} elem={draw_elements_calls} submit={submit_vertices_calls} "
    "hdr={headers_emitted} vtx={vertices_transformed} tex={texture_binds} avgVtx=7 later=1\n"
    "[GLdc F#{n}] scene: submits={scene_list_submits} verts_in={scene_vertices_in} hdrs={scene_headers_seen}\n"
    "[GLdc F#{n}] strips={strip_count} avgLen={average} patchE: hits={patchE_hits} fall={patchE_fallbacks}\n"
    "[GLdc F#{n}] imm: begin={immediate_begin_calls} end={immediate_end_calls} vtx={immediate_vertices}\n"
)
RLDC = "[rlDC] flushes={flushes} tex={flush_texture} verts={batched_vertices} unbinds_cancelled={cancelled_unbinds}\n"
FRAMES = 300
RANDOM = np.random.default_rng(0)
COUNTERS = {name: RANDOM.integers(1, 900, FRAMES) for name in [*KEYS.values(), "strip_vertices_total"]}


def printed(prints, form=GLDC + RLDC, counters=COUNTERS):
    """A log from each print's F# number, first frame and stop."""
    log = "KallistiOS\n"
    for number, start, stop in prints:
        totals = {name: values[start:stop].sum() for name, values in counters.items()}
        log += form.format(n=number, average=totals["strip_vertices_total"] // totals["strip_count"], **totals)
    return log


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "a.log").write_bytes(text.encode())
        return read_reports(tmp_path / "a.log")

    return read_text


@pytest.mark.parametrize("form", [GLDC + RLDC, RLDC + GLDC, GLDC])
@pytest.mark.parametrize(
    ("prints", "alignment"),
    [
        ([(n + 1, n, n + 1) for n in range(FRAMES)], (1, -1)),
        ([(n, n, n + 1) for n in range(59, FRAMES, 60)], (1, 0)),
        ([(n, 60 * n, 60 * n + 60) for n in range(5)], (60, 0)),
        ([(n + 1, 7 + 30 * n, 37 + 30 * n) for n in range(9)], (30, -23)),
        ([(0, 0, 50 * n + 50) for n in range(6)], (50, 0)),
    ],
    ids=["every frame", "a frame in sixty", "totals of sixty", "after a loading screen", "never reset"],
)
def test_the_usual_ways_of_printing_are_lined_up(read, form, prints, alignment):
    result = compare(read(printed(prints, form)), COUNTERS)
    assert (result.alignment, result.reports, result.differences) == (Alignment(*alignment), len(prints), [])


def test_the_batchers_lines_alone_are_lined_up(read):
    result = compare(read(printed([(n, 60 * n, 60 * n + 60) for n in range(5)], RLDC)), COUNTERS)
    assert (result.alignment.period, result.values, result.differences) == (60, 20, [])


def test_a_wrong_counter_is_named_with_its_line_and_frames(read):
    console = {**COUNTERS, "vertices_transformed": COUNTERS["vertices_transformed"] + 3 * (np.arange(FRAMES) == 70)}
    (difference,) = compare(
        read(printed([(n, 60 * n, 60 * n + 60) for n in range(5)], GLDC, console)), COUNTERS
    ).differences
    assert difference[:3] == (6, range(60, 120), "vertices_transformed")
    assert difference.console - difference.replay == 3


def test_a_report_cannot_agree_by_choosing_other_frames(read):
    result = compare(read(printed([(n, start, start + 1) for n, start in enumerate([0, 1, 2, 99, 4])])), COUNTERS)
    assert {difference.frames for difference in result.differences} == {range(3, 4)}


def test_a_trace_of_a_few_frames_finds_its_place_in_a_long_log(read):
    few = {name: values[201:204] for name, values in COUNTERS.items()}
    result = compare(read(printed([(n, n, n + 1) for n in range(FRAMES)])), few)
    assert (result.alignment, result.reports, result.outside, result.differences) == ((1, -201), 3, 297, [])


def test_lines_that_gldc_omits_count_as_zero(read):
    (report,) = read("[GLdc F#1] vtx=9\n[GLdc F#1] scene: submits=1\n")
    assert (report.values["vertices_transformed"], report.values["immediate_vertices"]) == (9, 0)
    assert report.values[AVERAGE_STRIP] == 0


def test_a_log_as_terminals_save_it_reads_as_a_clean_one(read):
    log = printed([(0, 0, 1), (1, 1, 2)])
    assert read("\ufeff" + log.replace("\n", "\r\n").replace("[", "12:00:01 é [")) == read(log)


def test_unusable_logs_say_why(read):
    with pytest.raises(InputError, match=r"a\.log: it has no \[GLdc"):
        read("hello\n")
    with pytest.raises(InputError, match="line 2: F# goes back"):
        compare(read("[GLdc F#5] vtx=1\n[GLdc F#1] vtx=1\n"), COUNTERS)


def test_a_mutated_log_is_at_worst_an_error(tmp_path, mutate, fuzz_seeds):
    log, compared = printed([(n, n, n + 1) for n in range(3)]).encode(), 0
    for seed in fuzz_seeds(150):
        (tmp_path / "a.log").write_bytes(mutate(log, seed))
        try:
            compared += compare(read_reports(tmp_path / "a.log"), COUNTERS).reports
        except InputError as error:
            assert error.cause
    assert compared > 150

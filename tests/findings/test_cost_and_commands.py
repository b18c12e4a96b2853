import json
import random
from html.parser import HTMLParser

import pytest

import dcinspect
from dcinspect.cli import main
from dcinspect.core.analysis.cost_table import Costs, read_costs, user_costs_path
from dcinspect.core.analysis.findings.search import TraceFindings, find
from dcinspect.core.annotations import Edit
from dcinspect.core.pvr2.header import BY_NAME
from tests.support.programs import BLUE, RED, Program, random_program


def sprites(count=200):
    program = Program().blend()
    texture = program.texture(RED)
    for _ in range(2):
        for index in range(count):
            program.sprite(texture, 3 * index, index, width=16, height=16)
        program.swap()
    return program


def test_the_estimate_meets_its_published_anchor():
    stock, fork = (sprites().capture(profile)[1].cost.sh4_ms for profile in ("stock", "fork"))
    assert 0.015 <= stock / 200 <= 0.020
    assert stock - fork == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize("seed", range(4))
def test_shares_add_up_and_every_rule_runs_on_careless_programs(seed):
    for frame in random_program(seed).capture():
        cost = frame.cost
        for shares in (cost.by_call_site, cost.by_flush_reason):
            assert sum(share.sh4_ms for share in shares) == pytest.approx(cost.submission_ms.sum())
            assert sum(share.triangles for share in shares) == frame.counters["triangles"]
        assert [each.message for each in find(frame, ["error"])] == [
            each.message for each in frame.findings if each.severity == "error"
        ]


def test_a_users_file_overrides_a_coefficient():
    before = sprites().capture("stock")[1].cost.sh4_ms
    user_costs_path().parent.mkdir(parents=True)
    user_costs_path().write_bytes(Costs().as_toml().replace("# submission = 8", "submission = 18").encode("utf-8-sig"))
    assert sprites().capture("stock")[1].cost.sh4_ms == pytest.approx(before + 2)
    assert [row.name for row in read_costs(user_costs_path()).rows() if "Your" in row.source] == ["submission"]


@pytest.mark.parametrize(
    "text", ["[sh4]\nheaders = 1", "[sh4]\nheader = -1", "[sh4]\nheader = nan", "sh4 = 1", "[", "[pvr2]\nclock_hz = 0"]
)
def test_a_wrong_costs_file_is_named(tmp_path, text):
    (tmp_path / "costs.toml").write_text(text)
    with pytest.raises(dcinspect.InputError, match=r"costs\.toml"):
        read_costs(tmp_path / "costs.toml")


def run(capsys, *arguments):
    return main.run([str(argument) for argument in arguments]), capsys.readouterr().out


@pytest.fixture
def clean(tmp_path):
    sprites(30).capture().save(tmp_path / "clean.dccap")
    return tmp_path / "clean.dccap"


@pytest.fixture
def faulty(tmp_path):
    program = Program().swap()
    program.sprite(program.texture(RED)).push("<script>\x1b[31m").rl_quad(100, 100, color=BLUE).pop()
    program.swap().capture().save(tmp_path / "a&b.dccap")
    return tmp_path / "a&b.dccap"


def test_check_exits_1_on_an_error_and_0_with_its_fix(capsys, faulty):
    code, text = run(capsys, "check", faulty)
    assert code == 1 and "error batch-wrong-texture" in text and "frame 1" in text and "\x1b" not in text
    assert run(capsys, "check", faulty, "--fix", "strict_textures=on")[0] == 0
    assert run(capsys, "check", faulty, "--frames", ":1", "--errors-only")[0] == 0


def test_a_budget_holds_at_its_limit_and_breaks_past_it(capsys, clean):
    assert run(capsys, "check", clean, "--budget", "triangles=60", "--budget", "pvr_ms=16.7")[0] == 0
    code, text = run(capsys, "check", clean, "--json", "--budget", "triangles=59")
    result = json.loads(text)
    assert (code, result["ok"], result["budgets"][0]["broken_in"], result["budgets"][0]["worst"]) == (
        1,
        False,
        [0, 1],
        60,
    )


@pytest.mark.parametrize("budget", ["triangle=5", "triangles", "triangles=nan"])
def test_a_wrong_budget_is_a_usage_error(capsys, clean, budget):
    assert run(capsys, "check", clean, "--budget", budget) == (2, "")


def test_a_report_is_self_contained_and_keeps_names_as_text(capsys, faulty, tmp_path):
    assert run(capsys, "report", faulty, "-o", tmp_path / "report.html")[0] == 0
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "report.html").read_text("utf-8"))
    assert {"img", "svg"} <= {tag for tag, _ in tags} and "script" not in dict(tags)
    assert all(
        attributes.get("src", "data:").startswith("data:") and "href" not in attributes for _, attributes in tags
    )
    assert "<script>" in "".join(texts) and "batch-wrong-texture" in "".join(texts)


def test_costs_prints_a_frames_estimates_or_the_table(capsys, clean):
    assert "DrawTexture" in run(capsys, "costs", clean)[1]
    assert "[pvr2]" in run(capsys, "costs")[1]


def test_commands_say_that_a_capture_is_edited(capsys, tmp_path):
    sprites(3).capture().with_edits(Edit(1, 0, 20, "hide")).save(tmp_path / "edited.dccap")
    for command, output in (("render", "frame.png"), ("report", "report.html")):
        assert main.run([command, str(tmp_path / "edited.dccap"), "-o", str(tmp_path / output)]) == 0
        assert "what-if edits in frame 1" in capsys.readouterr().err
    assert "with 1 what-if edit" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("seed", range(3))
def test_findings_merged_from_pieces_are_those_of_one_scan(seed):
    capture, merged = random_program(seed).capture(), TraceFindings()
    for start in range(0, len(capture), 2):
        merged.merge(TraceFindings().scan(capture, range(start, start + 2)))
    assert merged.listed() == TraceFindings().scan(capture, range(len(capture))).listed() != []


def test_advice_to_leave_the_translucent_list_names_what_would_end_up_on_top():
    program = Program().blend().push("Shade").quad(0, 0, 400, 400, (0, 0, 0, 99)).pop()
    frame = program.push("Panel").quad(0, 0, 300, 300, RED).pop().frame()
    (finding,) = (each for each in frame.findings if each.code == "opaque-in-translucent")
    assert finding.place == "Panel" and "Shade lies under it" in finding.advice


def test_a_fragment_leads_to_its_call_and_to_the_draw_that_it_lost_to():
    frame = Program().push("First").quad(color=RED).pop().push("Second").quad(color=BLUE).pop().frame()
    background, first, second = frame.history(20, 40)
    assert (background.primitive, background.call) == (None, None)
    assert (first.call.helper, first.fate, first.lost_to, first.blend) == ("First", "covered", second.primitive, None)
    assert (second.primitive, second.why, second.blend) == (frame.pick(20, 40), "", ("ONE", "ZERO"))


def test_any_value_of_any_header_field_still_gives_findings_costs_and_true_histories(fuzz_seeds):
    capture = random_program(1, frames=1).capture()
    for seed in fuzz_seeds(12):
        chance = random.Random(seed)
        fields = chance.sample(list(BY_NAME.items()), 6)
        edits = [
            Edit(0, chance.randrange(200), 9999, "header", name, chance.getrandbits(f.width)) for name, f in fields
        ]
        frame = capture.with_edits(*edits)[0]
        assert all(each.message for each in frame.findings) and frame.cost.pvr_ms > 0 and frame.cost.by_call_site
        for x, y in ((chance.randrange(640), chance.randrange(480)) for _ in range(5)):
            history = frame.history(x, y)
            assert list(history[-1].color[:3]) == frame.passes[-1].image[y, x].tolist(), (seed, x, y)
            assert all(each.why or each.fate == "drawn" for each in history), (seed, x, y)

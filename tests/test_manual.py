"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from PIL import Image

import dcinspect
from dcinspect.cli.main import COMMANDS, run
from dcinspect.core.switches import SWITCHES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXIT_CODES = {"check": (0, 1), "diff": (0, 1)}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def examples(language):
    return [
        pytest.param(text, id=f"{page.stem}-{n}") for page in PAGES for n, text in enumerate(blocks(page, language))
    ]


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """The tour's script, and the first frames of it as a capture."""
    folder = tmp_path_factory.mktemp("manual")
    (folder / "tour.py").write_text(blocks(ROOT / "docs/tour.md", "python")[0], "utf-8")
    dcinspect.open(folder / "tour.py").save(folder / "bug.dccap", range(12))
    return folder


@pytest.fixture
def folder(tour, tmp_path, monkeypatch):
    """The files that the examples name."""
    for name, source in (("tour.py", "tour.py"), ("bug.dccap", "bug.dccap"), ("game.dccap", "bug.dccap")):
        (tmp_path / name).write_bytes((tour / source).read_bytes())
    Image.new("RGBA", (16, 16), "red").save(tmp_path / "sprite.png")
    Image.new("RGB", (640, 480)).save(tmp_path / "console.png")
    flushes = dcinspect.open(tmp_path / "bug.dccap")[0].counters["flushes"]
    (tmp_path / "console.log").write_text(f"[rlDC] flushes={flushes}\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("text", examples("python"))
def test_a_python_example_runs(text, folder):
    if "from raylib import" in text:
        (folder / "example.py").write_text(text, "utf-8")
        assert dcinspect.open(folder / "example.py")[0].counters["triangles"]
    else:
        exec(text, {"dcinspect": dcinspect, "capture": dcinspect.open("bug.dccap")})


@pytest.mark.parametrize(
    "text", [example for example in examples("sh") if re.search("^dcinspect ", example.values[0], re.M)]
)
def test_a_command_example_runs(text, folder):
    """Lines that open the window are the window's tests' to run, and those of other programs the recorder's."""
    for words in (shlex.split(line, comments=True) for line in text.splitlines() if line.startswith("dcinspect ")):
        if len(words) > 1 and words[1] in COMMANDS:
            assert run(words[1:]) in EXIT_CODES.get(words[1], (0,)), words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_a_page_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_manual_names_every_switch_and_command():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in SWITCHES if f"`{name}`" not in text] == []
    commands = (ROOT / "docs/command-line.md").read_text("utf-8")
    assert [name for name in COMMANDS if name != "open" and f"`dcinspect {name}" not in commands] == []

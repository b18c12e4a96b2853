"""Each part of the package imports only the parts before it."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "dcinspect"
BASICS = "core"
"""The modules directly in core/ that LAYERS does not name, such as errors and switches."""
LAYERS = [
    BASICS,
    "core.pvr2",
    "core.trace",
    "core.recorder",
    "core.gldc",
    "core.rlgl",
    "core.dcmesh",
    "core.scene",
    "core.replay",
    "core.rlsw",
    "core.frame",
    "core.saving",
    "core.capture",
    "core.opening",
    "core.analysis",
    "ui",
    "cli",
]
APART = {"core.trace": "core.pvr2", "core.replay": "core.scene"}
"""Earlier parts that a part must still know nothing of."""
OUTER_PACKAGES = {"PySide6", "shiboken6", "pyqtgraph", "click", "tqdm"}


def layer_of(module):
    named = [layer for layer in LAYERS if f"{module}.".startswith(f"dcinspect.{layer}.")]
    return max(named, key=len, default=None)


def imports(everywhere):
    """(layer, file, imported name), at the top level of each module or else everywhere in it."""
    for path in PACKAGE.glob("*/**/*.py"):
        layer = layer_of(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
        tree = ast.parse(path.read_bytes())
        for node in ast.walk(tree) if everywhere else tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((layer, path.name, prefix + alias.name) for alias in node.names)


def test_every_folder_of_core_has_a_place_in_the_order():
    assert {f"core.{path.parent.name}" for path in PACKAGE.glob("core/*/__init__.py")} <= set(LAYERS)


def test_layers_import_only_those_before_them():
    """A public object may reach a later layer from inside a method, as `frame.findings` does, or name its types."""
    found = [(layer, file, layer_of(name)) for layer, file, name in imports(everywhere=False) if layer_of(name)]
    assert len(found) > 100
    wrong = [(own, file, other) for own, file, other in found if LAYERS.index(other) > LAYERS.index(own)]
    assert wrong + [(own, file, other) for own, file, other in found if APART.get(own) == other] == []


def test_core_never_imports_qt_the_window_or_the_command_line():
    outer = [
        (layer, file, name)
        for layer, file, name in imports(everywhere=True)
        if layer.startswith("core") and (name.partition(".")[0] in OUTER_PACKAGES or layer_of(name) in ("ui", "cli"))
    ]
    assert outer == []

"""`run.py benchmark --write` changes only the rows that it measured."""

from benchmarks import __main__ as benchmark
from benchmarks.measure import Row


def test_writing_one_group_keeps_the_others_and_the_text(tmp_path, monkeypatch):
    text = benchmark.PAGE.read_text("utf-8")
    monkeypatch.setattr(benchmark, "PAGE", page := tmp_path / "speed.md")
    page.write_text(text, "utf-8")
    old, new, other = (
        benchmark.line(group, Row("A row", figure, "1 s", met))
        for group, figure, met in (("memory", "2 s", False), ("memory", "1 ms", True), ("pictures", "3 ms", None))
    )
    benchmark.write_page(["A machine"], {"memory": [old], "pictures": [other]})
    benchmark.write_page(["A machine"], {"memory": [new]})
    written = page.read_text("utf-8")
    assert new in written and other in written and old not in written
    assert benchmark.FIGURES.sub("", written) == benchmark.FIGURES.sub("", text)

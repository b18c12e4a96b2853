"""One self-contained HTML page about a capture: findings, pictures, graphs and estimates. It holds no script."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape
from string import Template
from typing import TYPE_CHECKING

import numpy as np
import PIL.Image

from dcinspect.core.analysis.colors import spotlight
from dcinspect.core.analysis.cost_table import FRAME_MS
from dcinspect.core.analysis.findings.finding import ADVICE, SEVERITIES
from dcinspect.core.analysis.findings.search import Recurring, TraceFindings
from dcinspect.core.counters import COUNTERS
from dcinspect.core.progress import Progress, no_progress
from dcinspect.core.pvr2.registers import PARAMETER_BYTES
from dcinspect.core.resources import RESOURCES
from dcinspect.core.words import frame_spans, plural, saving_text, size_text

if TYPE_CHECKING:
    from dcinspect.core.capture import Capture
    from dcinspect.core.frame.frame import Frame

_GRAPHS = {
    "submit_vertices_calls": "Submissions",
    "headers_emitted": "Headers",
    "triangles": "Triangles",
    "flushes": "Flushes",
    "parameter_bytes": "Vertex buffer, in the largest scene",
    "texture_bytes": "Texture memory",
}
_LIMITS = {"parameter_bytes": PARAMETER_BYTES}
_GRAPH_WIDTH, _GRAPH_HEIGHT = 400, 90
_MOST_PICTURES, _MOST_FINDINGS, _MOST_SHARES = 8, 60, 12
_HEADROOM = 1.15


def _picture(image: np.ndarray, caption: str) -> str:
    png = io.BytesIO()
    PIL.Image.fromarray(image).save(png, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<figure><img src="{source}" alt="{escape(caption)}"><figcaption>{escape(caption)}</figcaption></figure>'


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f'<td class="number">{value:,.{2 * isinstance(value, float)}f}</td>'
        return f"<td>{escape(str(value))}</td>"

    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def _graph(name: str, values: np.ndarray, frames: range) -> str:
    """Each column shows the highest of its frames, so that no spike is lost."""
    peaks = np.maximum.reduceat(values, np.unique(np.arange(_GRAPH_WIDTH) * len(values) // _GRAPH_WIDTH))
    limit = _LIMITS.get(name, 0)
    scale = _GRAPH_HEIGHT / _HEADROOM / max(peaks.max(), limit, 1)
    edges, heights = (
        np.linspace(0, _GRAPH_WIDTH, len(peaks) + 1).repeat(2)[1:-1],
        _GRAPH_HEIGHT - 1 - peaks.repeat(2) * scale,
    )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(edges, heights, strict=True))
    line = f'<path class="limit" d="M0 {_GRAPH_HEIGHT - 1 - limit * scale:.1f}h{_GRAPH_WIDTH}"/>' * bool(limit)
    words = size_text if name.endswith("_bytes") else "{:,}".format
    most = words(int(values.max())) + f" of {words(limit)}" * bool(limit)
    caption = f"At most {most}, in frame {frames[values.argmax()]}" if np.ptp(values) else f"{most} throughout"
    points = f"0,{_GRAPH_HEIGHT} {points} {_GRAPH_WIDTH},{_GRAPH_HEIGHT}"
    svg = f'<svg viewBox="0 0 {_GRAPH_WIDTH} {_GRAPH_HEIGHT}" role="img">{line}<polygon points="{points}"/></svg>'
    return f"<figure><h3>{escape(_GRAPHS[name])}</h3>{svg}<figcaption>{escape(caption)}</figcaption></figure>"


def _where(capture: Capture, found: Recurring) -> str:
    """The example frame with all but the finding's pixels dimmed, in the first pass that has any."""
    frame = capture[found.example]
    for finding in frame.findings:
        for render_pass in frame.passes if finding.message == found.message else ():
            if (pixels := finding.pixels(render_pass)).any():
                image, over = PIL.Image.fromarray(render_pass.image), PIL.Image.fromarray(spotlight(pixels))
                image.paste(over, mask=over)
                return _picture(np.asarray(image), f"Frame {frame.number}, with its pixels outlined")
    return ""


def _finding(found: Recurring, picture: str) -> str:
    fix = " ".join(f"--fix {name}={'on' if state else 'off'}" for name, state in found.fix.items())
    saving = f", {saving_text(found.saving_ms)}" if found.saving_ms is not None else ""
    where = f"{found.place}, " * bool(found.place) + frame_spans(found.frames) + saving
    return (
        f'<article class="{found.severity}"><div><h3>{found.severity}: {found.code}</h3><p>{escape(found.message)}</p>'
        f"<p>{escape(found.advice)}{f' Try <code>{fix}</code>.' * bool(fix)}</p><small>{escape(where)}</small></div>"
        f"{picture}</article>"
    )


def _estimates(frame: Frame) -> str:
    cost, headings = frame.cost, ("Submissions", "Triangles", "SH4 ms (estimate)", "PowerVR2 ms (estimate)")
    return (
        f"<p>Estimated for frame {frame.number}: <b>{cost.sh4_ms:.1f} ms</b> on the SH4 and <b>{cost.pvr_ms:.1f} ms</b>"
        f" on the PowerVR2, of {FRAME_MS:.1f} ms. The SH4's figure leaves out the game's own code.</p>"
        + _table(("Call site", *headings), (share[:5] for share in cost.by_call_site[:_MOST_SHARES]))
        + _table(("Flush reason", *headings), (share[:5] for share in cost.by_flush_reason))
    )


def report_page(capture: Capture, title: str, frames: range, shown: int, progress: Progress = no_progress) -> str:
    """`frames` are searched and graphed, and frame `shown` is pictured and costed."""
    found, frame = TraceFindings(), capture.frame(shown, progress)
    sample, counters = found.survey(capture, frames, progress), capture.counters(frames.stop, progress)
    listed = found.listed()
    articles = [
        _finding(each, _where(capture, each) if index < _MOST_PICTURES and each.severity != ADVICE else "")
        for index, each in enumerate(listed[:_MOST_FINDINGS])
    ]
    errors, warnings, advice = (sum(each.severity == severity for each in listed) for severity in SEVERITIES)
    scope = f"{plural(errors, 'error')}, {plural(warnings, 'warning')} and {plural(advice, 'piece')} of advice"
    scope += f" in {frame_spans(list(frames))}."
    scope += f" Advice was sought in {plural(len(sample), 'frame')} of them." * (sample != frames)
    scope += f" The first {_MOST_FINDINGS} are listed." * (len(listed) > _MOST_FINDINGS)
    passes = (("the screen" if each.target is None else f"texture {each.target}", each.image) for each in frame.passes)
    notes = [
        *capture.trace.info.notes,
        *(f"Frame {n}: {text}" for n, text in sorted(capture.annotations.notes.items())),
    ]
    return Template((RESOURCES / "report.html").read_text("utf-8")).substitute(
        title=escape(title),
        notes="".join(f'<p class="note">{escape(note)}</p>' for note in notes),
        pictures="".join(
            _picture(image, f"Frame {shown}, {name}") for name, image in list(passes)[::-1][:_MOST_PICTURES]
        ),
        scope=scope,
        frames=frame_spans(list(frames)),
        findings="\n".join(articles),
        graphs="".join(_graph(name, counters[name][frames], frames) for name in _GRAPHS),
        estimates=_estimates(frame),
        counters=_table(
            ("Counter", f"Frame {shown}", "Meaning"), ((n, v, COUNTERS[n]) for n, v in frame.counters.items())
        ),
    )

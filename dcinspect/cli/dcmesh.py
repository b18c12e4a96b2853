"""`dcinspect dcmesh`: make, describe and check the .dcmesh sidecars of models, for files or whole folders."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dcinspect.cli.options import PATH, check_output, progress_bar
from dcinspect.cli.output import printable
from dcinspect.core.dcmesh.model_files import MODEL_SUFFIXES, SIDECAR_SUFFIX, files_under, model_beside, sidecar_path
from dcinspect.core.errors import InputError
from dcinspect.core.words import plural

if TYPE_CHECKING:
    from dcinspect.core.dcmesh.sidecar import Sidecar

Job = TypeVar("Job")
_PATHS = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
_FAULTY = 1


@click.group(no_args_is_help=False)
def dcmesh() -> None:
    """Make, describe and check DCMesh sidecars."""


@dcmesh.command()
@_PATHS
@click.option("-o", "--output", type=PATH, help="The file, or a folder for several. Default: beside each model.")
@click.option(
    "--weld",
    is_flag=True,
    help="Merge vertices that differ only in what the format drops, such as normals, for far fewer strips. "
    "Not for a mesh whose vertices the game moves or colours one by one.",
)
def convert(paths: tuple[Path, ...], output: Path | None, weld: bool) -> None:
    """Convert .glb and .gltf models, or folders of them, to sidecars."""
    from dcinspect.core.dcmesh.convert import convert_file

    def one(job: tuple[Path, Path]) -> None:
        source, target = job
        with progress_bar("Converting") as progress:
            model, sidecar = convert_file(source, target, weld, progress)
        _say(f"{target}: {_totals(sidecar)} for {sum(mesh.triangle_count for mesh in model.meshes):,} triangles")
        for note in model.notes:
            _say(f"  Note: {note}")

    _each(_conversions(paths, output), one)


def _conversions(paths: Sequence[Path], output: Path | None) -> list[tuple[Path, Path]]:
    """Each model and its sidecar. A folder's layout is repeated under an output folder."""
    into_folder = output is not None and (len(paths) > 1 or paths[0].is_dir() or output.is_dir())
    sources: dict[Path, Path] = {}
    for path in paths:
        for source in files_under(path, MODEL_SUFFIXES):
            target = output or sidecar_path(source)
            if into_folder:
                target /= sidecar_path(source.relative_to(path if path.is_dir() else path.parent))
            if sources.setdefault(target, source) != source:
                raise InputError(f"it would be the sidecar of both {sources[target]} and {source}", target)
    for target, source in sources.items():
        if into_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        if source.exists():
            check_output(target, source)
    return [(source, target) for target, source in sources.items()]


@dcmesh.command()
@_PATHS
@_JSON
def info(paths: tuple[Path, ...], as_json: bool) -> None:
    """Describe sidecars: files, folders of them, or those of the models named."""
    from dcinspect.core.dcmesh.sidecar import read_sidecar
    from dcinspect.core.dcmesh.verify import file_faults

    reports = []

    def one(path: Path) -> None:
        sidecar = read_sidecar(sidecar_path(path) if path.suffix.lower() in MODEL_SUFFIXES else path)
        rows, faults = _submesh_rows(sidecar), list(file_faults(sidecar))
        totals = {"version": sidecar.version, "vertices": sidecar.vertex_count, "strips": sidecar.strip_count}
        reports.append({"sidecar": str(path), **totals, "submeshes": rows, "faults": [f._asdict() for f in faults]})
        if not as_json:
            _say(f"{path}: version {sidecar.version}, {_totals(sidecar)}")
            for cells in [*map(list, rows[:1]), *(list(row.values()) for row in rows)]:
                _say("".join(f"{cell!s:>11}" for cell in cells))
            for fault in faults:
                _say(f"  {fault.message}")

    _each([file for path in paths for file in files_under(path, (SIDECAR_SUFFIX,))], one)
    if as_json:
        click.echo(json.dumps(reports, indent=1))


def _submesh_rows(sidecar: Sidecar) -> list[dict[str, Any]]:
    return [
        {
            "submesh": number,
            "material": submesh.material,
            "opaque": submesh.opaque,
            "vertices": len(submesh.vertices),
            "triangles": submesh.triangle_count,
            "strips": len(submesh.strips),
            "longest": int(submesh.strips["count"].max(initial=0)),
        }
        for number, submesh in enumerate(sidecar.submeshes)
    ]


@dcmesh.command()
@_PATHS
@_JSON
@click.pass_context
def verify(context: click.Context, paths: tuple[Path, ...], as_json: bool) -> None:
    """Check sidecars against their models. Exit 1 if one has a fault.

    Name models, sidecars or folders; each is paired with the file of the same name beside it. One model and one
    sidecar named together are checked against each other.
    """
    from dcinspect.core.dcmesh.gltf import load_model
    from dcinspect.core.dcmesh.sidecar import read_sidecar
    from dcinspect.core.dcmesh.verify import verify as faults_of

    reports: list[dict[str, Any]] = []

    def one(pair: tuple[Path, Path]) -> None:
        model, sidecar = load_model(pair[0], images=False), read_sidecar(pair[1])
        faults = faults_of(sidecar, model.meshes, model.materials)
        reports.append({"model": str(pair[0]), "sidecar": str(pair[1]), "faults": [f._asdict() for f in faults]})
        if not as_json:
            _say(f"{pair[1]}: {'does not match' if faults else 'matches'} {pair[0]}")
            for fault in faults:
                _say(f"  {fault.message}")

    _each(_pairs(paths), one)
    if as_json:
        click.echo(json.dumps(reports, indent=1))
    context.exit(_FAULTY if any(report["faults"] for report in reports) else 0)


def _pairs(paths: Sequence[Path]) -> list[tuple[Path, Path]]:
    """Each model and sidecar to compare. In a folder, a model without a sidecar is no fault."""
    sidecars = [path for path in paths if path.suffix.lower() == SIDECAR_SUFFIX]
    others = [path for path in paths if path not in sidecars]
    if len(sidecars) == len(others) == 1 and not others[0].is_dir():
        return [(others[0], sidecars[0])]
    pairs = [(model_beside(sidecar), sidecar) for sidecar in sidecars]
    for path in others:
        found = [(model, sidecar_path(model)) for model in files_under(path, MODEL_SUFFIXES)]
        found = [pair for pair in found if not path.is_dir() or pair[1].exists()]
        if not found:
            raise InputError("no model in it has a sidecar", path)
        pairs += found
    return list(dict.fromkeys(pairs))


def _each(jobs: Sequence[Job], work: Callable[[Job], None]) -> None:
    """Do every job, and only then report those that failed."""
    errors = []
    for job in jobs:
        try:
            work(job)
        except InputError as error:
            errors.append(str(error))
    if errors:
        heading = [f"{len(errors)} of {len(jobs)} files failed:"] if len(jobs) > 1 else []
        raise InputError("\n  ".join(heading + errors))


def _totals(sidecar: Sidecar) -> str:
    counts = {"submesh": len(sidecar.submeshes), "strip": sidecar.strip_count, "vertex": sidecar.vertex_count}
    return ", ".join(plural(count, noun) for noun, count in counts.items())


def _say(line: str) -> None:
    click.echo(printable(line))

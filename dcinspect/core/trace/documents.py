"""The JSON that call logs and captures share, and checked access to JSON from a file."""

from __future__ import annotations

from dataclasses import fields
from typing import Any, TypeVar

import orjson

from dcinspect.core.errors import InputError
from dcinspect.core.switches import PROFILES
from dcinspect.core.trace.trace import Site, TraceInfo

Value = TypeVar("Value")
NEWER = "which this dcinspect does not know; it comes from a newer one, so please upgrade"
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "an array", dict: "an object"}


def expect(value: Any, kind: type[Value], what: str) -> Value:
    if type(value) is not kind:
        raise InputError(f"{what} must be {_TYPE_NAMES[kind]}, not {repr(value)[:60]}")
    return value


def whole(value: Any, what: str, below: int = 1 << 32) -> int:
    if type(value) is not int or not 0 <= value < below:
        raise InputError(f"{what} must be a whole number from 0 to {below - 1}, not {repr(value)[:60]}")
    return value


def texts(value: Any, what: str) -> tuple[str, ...]:
    return tuple(expect(item, str, f"each of {what}") for item in expect(value, list, what))


def check_version(version: Any, newest: int, what: str) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"{repr(version)[:60]} is not a version of the {what} format")
    if version > newest:
        raise InputError(
            f"this {what} has version {version} and comes from a newer dcinspect; "
            f"this one reads up to version {newest}, so please upgrade"
        )


def to_json(value: Any) -> bytes:
    """A lone surrogate, as from a file name that is not UTF-8, is written as "?"."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        return orjson.dumps(_encodable(value))


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def info_to_json(info: TraceInfo) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    default = TraceInfo()
    values = {field.name: getattr(info, field.name) for field in fields(info)} | {"sources": dict(info.sources)}
    return {name: value for name, value in values.items() if value != getattr(default, name)}


def info_from_json(value: Any, default_name: str) -> TraceInfo:
    info = expect(value, dict, "info")
    if info.get("profile") not in (None, *PROFILES):
        raise InputError(f"the profile must be {' or '.join(PROFILES)}, not {repr(info['profile'])[:60]}")
    sources = expect(info.get("sources", {}), dict, "sources")
    return TraceInfo(
        name=expect(info.get("name", default_name), str, "name"),
        profile=info.get("profile"),
        sh4zam=expect(info.get("sh4zam", False), bool, "sh4zam"),
        unfinished=expect(info.get("unfinished", False), bool, "unfinished"),
        notes=texts(info.get("notes", []), "notes"),
        sources={name: expect(text, str, "a source file") for name, text in sources.items()},
        symbols=texts(info.get("symbols", []), "symbols"),
    )


def site_from_json(value: Any) -> Site:
    """From `[file, line, function, address]`, whose last two are optional."""
    if not 2 <= len(expect(value, list, "a site")) <= len(Site._fields):
        raise InputError("a site is a file and a line, then optionally a function and an address")
    site = Site(*value)
    expect(site.file, str, "a site's file")
    expect(site.function, str, "a site's function")
    whole(site.line, "a site's line", 1 << 64)
    whole(site.address, "a site's address", 1 << 64)
    return site

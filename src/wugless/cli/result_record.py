"""Which files in a folder of results are wugless's, so that a later run can clear them away."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from wugless.cli.unrecorded_results import unrecorded_results

RECORD = ".wugless-results.json"  # each file's name, with its SHA-256


def write_record(files: Iterable[Path], path: Path) -> None:
    checksums = {file.name: _checksum(file) for file in files}
    path.write_text(json.dumps(checksums, indent=1), encoding="utf-8")


def earlier_results(folder: Path) -> list[Path]:
    """The files that wugless wrote there. One that has been edited since is the user's."""
    files = [path for path in sorted(folder.iterdir()) if path.is_file()]
    try:
        checksums = dict(json.loads((folder / RECORD).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return unrecorded_results(files)
    recorded = [file for file in files if file.name in checksums]
    return [file for file in recorded if _checksum(file) == checksums[file.name]]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

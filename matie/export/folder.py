"""The output folder of `extract`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from matie.config import ConfigError
from matie.core.files import replacing
from matie.export.materials import MaterialsSheet
from matie.schema import InputReport, Records

MARKER = ".matie-output"
FILES = ("documents.jsonl", *(f"{kind}.jsonl" for kind in Records.model_fields), "materials.csv")


class OutputFolder:
    """Replaces an earlier run's files only once the new ones are whole, and never anyone else's."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @contextmanager
    def writing(self) -> Iterator[Callable[[InputReport, Records], None]]:
        """Yields the function that takes each input's results."""
        self._claim()
        with ExitStack() as stack:
            streams = {name: self._open(stack, name) for name in FILES}
            sheet = MaterialsSheet()

            def write(report: InputReport, records: Records) -> None:
                streams["documents.jsonl"].write(report.model_dump_json() + "\n")
                for kind in Records.model_fields:
                    lines = (record.model_dump_json() + "\n" for record in getattr(records, kind))
                    streams[f"{kind}.jsonl"].writelines(lines)
                sheet.add(report, records)

            yield write
            sheet.write(streams["materials.csv"])

    def _claim(self) -> None:
        if not (self._path / MARKER).exists():
            if taken := [name for name in FILES if (self._path / name).exists()]:
                raise ConfigError(
                    f"{self._path} holds {', '.join(taken)}, which matie did not write. "
                    "Choose another folder with --out."
                )
            self._path.mkdir(parents=True, exist_ok=True)
            (self._path / MARKER).write_text("`matie extract` replaces its files in this folder.\n")

    def _open(self, stack: ExitStack, name: str) -> TextIO:
        scratch = stack.enter_context(replacing(self._path / name))
        return stack.enter_context(scratch.open("w", encoding="utf-8", newline=""))

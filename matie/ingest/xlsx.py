"""Excel workbooks, read from their XML so that exponents and percentages survive."""

import re
from datetime import datetime, timedelta

from matie.ingest import limits, scripts
from matie.ingest.decimals import use_decimal_points
from matie.ingest.office import Package, attribute
from matie.ingest.reader import DocumentReader
from matie.ingest.sheets import sheet_table
from matie.ingest.tables import Assembler
from matie.ingest.trees import Element, children, count, descendants, name_of
from matie.schema import Cell, Document

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0%"} | dict.fromkeys(("14", "15", "16", "17", "22"), "d")
_DEFAULT_NAME = re.compile(r"[^\W\d]* ?\d*")


@DocumentReader.register("xlsx")
class XlsxReader(DocumentReader):
    """Each sheet that holds anything is a table, labelled with the sheet's name."""

    def read(self, data: bytes) -> Document:
        package = Package(data, "workbook", "an Excel workbook")
        parts = package.related(package.main)
        workbook = _Workbook(package, parts)
        document = Assembler()
        for sheet in descendants(package.part(package.main), "sheet"):
            root = package.part(parts.get(attribute(sheet, "id") or ""))
            if rows := workbook.rows(root, document):
                table, name = sheet_table(rows), sheet.get("name", "")
                if not table.caption and not _DEFAULT_NAME.fullmatch(name):
                    table.caption = name
                table.label = name
                document.add_raw(table)
        return document.build()


class _Workbook:
    def __init__(self, package: Package, parts: dict[str, str]) -> None:
        self._strings = [_rich_text(item) for item in package.part(parts.get("sharedStrings"))]
        styles = package.part(parts.get("styles"))
        codes = _BUILT_IN_FORMATS | {
            code.get("numFmtId"): re.sub(
                r'"[^"]*"|\\.|\[[^\]\[]*\]', "", code.get("formatCode", "")
            )
            for code in descendants(styles, "numFmt")
        }
        self._formats = {
            str(index): codes.get(style.get("numFmtId"), "")
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }
        settings = package.part(package.main).find("{*}workbookPr")
        from_1904 = attribute(settings, "date1904") in ("1", "true")
        self._epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)

    def rows(self, sheet: Element, document: Assembler) -> list[list[str]]:
        texts: dict[Cell, str] = {}
        typed = set()
        r = -1
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            r, c = count(row.get("r"), r + 2) - 1, -1
            for cell in row:
                c = _position(cell.get("r"))[1] if cell.get("r") else c + 1
                if len(cell) and (text := self._text(cell).strip()):
                    texts[r, c] = text
                    if cell.get("t", "n") == "n":
                        typed.add((r, c))
        if not texts:
            return []
        height, width = max(r for r, _ in texts) + 1, max(c for _, c in texts) + 1
        document.check_room(height * width)
        rows = [[texts.get((r, c), "") for c in range(width)] for r in range(height)]
        use_decimal_points(rows, None, typed)
        _repeat_merged(sheet, rows)
        return rows

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("{*}v")
        if kind == "inlineStr":
            return "".join(map(_rich_text, children(cell, "is")))
        if not value:  # a formula that was never calculated is unknown, not empty
            return "#N/A" if kind == "n" and cell.find("{*}f") is not None else ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if kind != "n":
            return str(value)
        number, code = float(value), self._formats.get(cell.get("s"), "")
        if "%" in code:
            return f"{100 * number:.14g}%"
        if re.search("[dy]", code, re.IGNORECASE) and 0 < number < 1e6:
            return (self._epoch + timedelta(number)).date().isoformat()
        return f"{number:.15g}"


def _rich_text(item: Element) -> str:
    parts = []
    for run in children(item, "t", "r"):
        text = (run.text if name_of(run) == "t" else run.findtext("{*}t")) or ""
        position = attribute(run.find("{*}rPr/{*}vertAlign"), "val") if len(run) else None
        parts.append(scripts.positioned(text.replace("_x000D_", ""), position))
    return "".join(parts)


def _position(reference: str) -> Cell:
    letters, digits = _REFERENCE.findall(reference)[0]
    column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(digits) - 1, column - 1


def _repeat_merged(sheet: Element, rows: list[list[str]]) -> None:
    covered = 0
    for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        corners = merged.get("ref").split(":")
        (top, left), (bottom, right) = _position(corners[0]), _position(corners[-1])
        for row in rows[top : bottom + 1] if left < len(rows[0]) else ():
            width = len(row[left : right + 1])
            limits.check_cells(covered := covered + width)
            row[left : right + 1] = [rows[top][left]] * width

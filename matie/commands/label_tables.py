"""`label-tables`: distant supervision."""

import argparse
import json
import sys
from collections import Counter, defaultdict

from matie.commands.lines import output_file
from matie.config import ConfigError
from matie.core import read_json_lines
from matie.tasks.tables.dataset_reader import DiscomatReader, by_paper, paper_document
from matie.tasks.tables.supervision import label_from_database


def run(args: argparse.Namespace) -> int:
    reader = DiscomatReader()
    known: dict[str, list[dict[str, float]]] = defaultdict(list)
    kinds: Counter[str] = Counter()
    try:
        for entry in read_json_lines(args.database):
            known[entry["pii"]] += [entry[basis] for basis in ("mol", "wt") if entry.get(basis)]
        papers = by_paper(reader.rows(args.tables))
        texts = reader.texts(args.tables, papers)
        with output_file(args.output_file, args.tables, args.database) as out:
            assert out
            # A table is NC only by what the database lacks, so papers that it lacks are left out.
            for pii in sorted(papers.keys() & known.keys()):
                document = paper_document(pii, texts.get(pii, {}), papers[pii])
                labels = label_from_database(document, known[pii])
                for row, (kind, fields) in zip(papers[pii], labels, strict=True):
                    out.write(json.dumps({**row, **fields}, ensure_ascii=False) + "\n")
                    kinds[kind] += 1
    except KeyError as error:
        raise ConfigError(f"A row of {args.tables} or {args.database} lacks {error}.") from None
    counts = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())) or "no"
    left = len(papers.keys() - known.keys())
    print(f"Labelled {counts} tables. {left} papers are not in the database.", file=sys.stderr)
    return 0

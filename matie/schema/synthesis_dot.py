"""Synthesis graphs in Graphviz's DOT language."""

from collections.abc import Iterable, Iterator

from matie.schema.synthesis import Stated, SynthesisRecord


def to_dot(records: Iterable[SynthesisRecord]) -> str:
    """One digraph, with a cluster for each procedure."""
    lines = [line for record in records for line in _cluster(record)]
    return "\n".join(["digraph synthesis {", *lines, "}", ""])


def _cluster(record: SynthesisRecord) -> Iterator[str]:
    def name(node: str) -> str:
        return _quoted(f"{record.id}_{node}")

    yield f"  subgraph {_quoted('cluster_' + record.id)} {{"
    yield f"    label={_quoted(record.document)};"
    for materials, look in (
        (record.precursors, "shape=ellipse"),
        (record.auxiliaries, "shape=ellipse, style=dashed"),
        (record.targets, "shape=ellipse, peripheries=2"),
    ):
        for m in materials:
            label = _label(m.name, m.amount, m.purity, m.supplier)
            yield f"    {name(m.node)} [{look}, label={label}];"
    for s in record.steps:
        label = _label(s.action, s.temperature, s.time, s.rate, s.pressure, s.atmosphere, s.device)
        yield f"    {name(s.node)} [shape=box, label={label}];"
    for edge in record.edges:
        note = f" [label={_quoted(edge.source.quote)}]" if edge.source else ""
        yield f"    {name(edge.head)} -> {name(edge.tail)}{note};"
    yield "  }"


def _label(title: str, *details: Stated | None) -> str:
    return _quoted("\n".join([title, *(detail.text for detail in details if detail)]))


def _quoted(text: str) -> str:
    """Graphviz reads backslash escapes and HTML entities even in a quoted label."""
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("&", "&amp;"), ("\n", "\\n")):
        text = text.replace(special, escaped)
    return f'"{text}"'

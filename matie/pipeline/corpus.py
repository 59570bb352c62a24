"""A run over many papers: only new work is done, and each result is stored as it arrives."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from matie.ingest import RawInput
from matie.pipeline.plan import Plan
from matie.schema import InputReport
from matie.store.database import Store
from matie.store.rows import Entry
from matie.store.statements import to_json
from matie.store.update import Update

Executor = Callable[[Plan, Iterator[RawInput]], Generator[Entry, None, None]]


@dataclass
class Tally:
    """Inputs that were worked on, that needed no work, and that the last run had besides."""

    new: int = 0
    unchanged: int = 0
    gone: int = 0


def run_corpus(
    plan: Plan,
    inputs: Iterable[RawInput | InputReport],
    store: Store,
    executor: Executor,
    advance: Callable[[], object],
) -> Tally:
    """Calls `advance` once for each input that is done."""
    update, tally = Update(store, plan.fingerprint), Tally()

    def work() -> Iterator[RawInput]:
        for one in inputs:
            if isinstance(one, InputReport):
                update.enlist(one.document)
                update.put(Entry(one, lasting=False))
            else:
                update.enlist(one.name)
                if not update.reuse(one.name, one.sha256):
                    yield one
                    continue
                tally.unchanged += 1
            advance()

    with closing(executor(plan, work())) as entries:
        for entry in entries:
            update.put(entry)
            tally.new += 1
            advance()
    tally.gone = update.finish()
    if store.meta("properties") != (defined := to_json(plan.config.get("properties", []))):
        store.set_meta("properties", defined)
    return tally

"""What all trainers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import AfterValidator

from matie.config import ConfigError, Registrable
from matie.config.errors import suggest
from matie.core import Instance, Model
from matie.training.data_loader import DataLoader

if TYPE_CHECKING:
    from matie.training.callbacks import TrainerCallback


def _signed(name: str) -> str:
    if name[:1] not in ("+", "-"):
        raise ValueError(f"write '+{name}' to maximise it or '-{name}' to minimise it")
    return name


SignedName = Annotated[str, AfterValidator(_signed)]


@dataclass(frozen=True)
class Run:
    """One training run: what to train, on what, and where its files go."""

    config: Mapping[str, Any]
    directory: Path
    model: Model
    training: Sequence[Instance[Any]]
    validation: Sequence[Instance[Any]]
    data_loader: DataLoader
    seed: int
    #: False in all but one of the processes of a distributed run. Only that one writes files.
    is_primary: bool = True
    #: The study that this run is a trial of.
    group: str | None = None


class Trainer(Registrable, ABC):
    default_implementation = "gradient_descent"

    #: The kind of model that this trainer trains.
    trains: ClassVar[type] = Model
    validation_metric: str | Sequence[str] = ()
    #: The trainer calls their hooks, except `on_end` and `close`, which follow the archive.
    callbacks: Sequence["TrainerCallback"] = ()

    @abstractmethod
    def train(self, run: Run) -> dict[str, float]:
        """Leaves `run.model` ready to save, and returns the content of `metrics.json`."""


def merit(validation_metric: str | Sequence[str], figures: Mapping[str, float]) -> float:
    """The sum of the signed metrics: higher is better."""
    total = 0.0
    for signed in [validation_metric] if isinstance(validation_metric, str) else validation_metric:
        if (name := signed[1:]) not in figures:
            raise ConfigError(f"trainer.validation_metric: no {name!r}. {suggest(name, figures)}")
        total += figures[name] if signed[0] == "+" else -figures[name]
    return total


def prefixed(prefix: str, figures: Mapping[str, float]) -> dict[str, float]:
    return {f"{prefix}_{name}": value for name, value in figures.items()}

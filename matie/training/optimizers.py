"""Optimizers, with AllenNLP's names and parameter groups."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from pydantic import NonNegativeFloat, PositiveFloat

from matie.config import ConfigError, Registrable
from matie.schema import Frozen


class GroupOptions(Frozen):
    lr: NonNegativeFloat | None = None
    weight_decay: NonNegativeFloat | None = None
    requires_grad: bool = True


ParameterGroups = Sequence[tuple[Sequence[re.Pattern[str]], GroupOptions]]


class Optimizer(Registrable):
    """Builds a torch optimizer. `parameter_groups` pairs regular expressions with options."""

    default_implementation = "adam"

    def __init__(
        self, kind: type[torch.optim.Optimizer], parameter_groups: ParameterGroups, **options: Any
    ) -> None:
        self._kind, self._groups, self._options = kind, parameter_groups, options

    def build(self, parameters: Iterable[tuple[str, torch.nn.Parameter]]) -> torch.optim.Optimizer:
        members: list[list[torch.nn.Parameter]] = [[] for _ in range(len(self._groups) + 1)]
        names = []
        for name, parameter in parameters:
            names.append(name)
            found = [
                index
                for index, (patterns, _) in enumerate(self._groups)
                if any(pattern.search(name) for pattern in patterns)
            ]
            if len(found) > 1:
                raise ConfigError(f"trainer.optimizer.parameter_groups: {name} is in {found}.")
            members[found[0] if found else -1].append(parameter)
        groups = [{"params": members[-1]}]
        for index, (_, options) in enumerate(self._groups):
            if not members[index]:
                roots = sorted({".".join(name.split(".")[:2]) for name in names})
                raise ConfigError(
                    f"trainer.optimizer.parameter_groups.{index} matches no parameter. "
                    f"Their names start with: {', '.join(roots)}."
                )
            if not options.requires_grad:
                for parameter in members[index]:
                    parameter.requires_grad_(False)
            chosen = options.model_dump(exclude_none=True, exclude={"requires_grad"})
            groups.append({"params": members[index], **chosen})
        return self._kind(groups, **self._options)


@Optimizer.register("adam")
class Adam(Optimizer):
    kind: type[torch.optim.Optimizer] = torch.optim.Adam
    defaults = (1e-3, 0.0)

    def __init__(
        self,
        *,
        lr: PositiveFloat | None = None,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: PositiveFloat = 1e-8,
        weight_decay: NonNegativeFloat | None = None,
        parameter_groups: ParameterGroups = (),
    ) -> None:
        default_lr, default_decay = self.defaults
        super().__init__(
            self.kind,
            parameter_groups,
            lr=lr or default_lr,
            betas=betas,
            eps=eps,
            weight_decay=default_decay if weight_decay is None else weight_decay,
            fused=True,
        )


@Optimizer.register("adamw")
class AdamW(Adam):
    kind = torch.optim.AdamW
    defaults = (1e-3, 0.01)


@Optimizer.register("huggingface_adamw")
class HuggingfaceAdamW(AdamW):
    """AdamW with the defaults that AllenNLP has under this name."""

    defaults = (1e-5, 0.0)


@Optimizer.register("sgd")
class Sgd(Optimizer):
    def __init__(
        self,
        *,
        lr: PositiveFloat,
        momentum: NonNegativeFloat = 0.0,
        weight_decay: NonNegativeFloat = 0.0,
        parameter_groups: ParameterGroups = (),
    ) -> None:
        super().__init__(
            torch.optim.SGD, parameter_groups, lr=lr, momentum=momentum, weight_decay=weight_decay
        )

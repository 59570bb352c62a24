"""The torch half of `matie.testing`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from matie.core import Instance
from matie.core.neural import NeuralModel
from matie.modules.network import tensors
from matie.training.warm_start import BEST_WEIGHTS


def check_network(
    model: NeuralModel, instances: Sequence[Instance[Any]], directory: Path, ignored: Sequence[str]
) -> None:
    """The saved weights fit a new network, agree with its export, and all get gradients."""
    examples = model.examples(instances)
    network = model.build_network(examples)
    network.load_state_dict(safetensors.torch.load_file(directory / BEST_WEIGHTS))
    inputs, targets = model.collate(examples[:64])
    exported = model.run(inputs)
    for name, expected in network.run(inputs).items():
        np.testing.assert_allclose(exported[name], expected, rtol=1e-3, atol=1e-3, err_msg=name)
    network.train()
    cpu = torch.device("cpu")
    network.loss(network(tensors(inputs, cpu)), tensors(targets, cpu)).backward()
    idle = [
        name
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
        and (parameter.grad is None or not parameter.grad.any())
        and not any(part in name for part in ignored)
    ]
    assert not idle, f"No gradient reaches {', '.join(idle)}"

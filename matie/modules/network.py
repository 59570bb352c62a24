"""The torch half of a `NeuralModel`, and its export to ONNX."""

import logging
import warnings
from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Tensors = dict[str, Tensor]


def tensors(arrays: Mapping[str, NDArray[Any]], device: torch.device) -> Tensors:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


class Network(nn.Module):
    """Maps named input tensors to outputs with other names. `forward` never sees a label."""

    #: For each input, how many leading axes vary in size from batch to batch.
    dynamic_axes: Mapping[str, int]

    def forward(self, inputs: Tensors) -> Tensors:
        raise NotImplementedError

    def loss(self, outputs: Tensors, targets: Tensors) -> Tensor:
        raise NotImplementedError

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Inference on arrays, as the exported network does it."""
        self.eval()
        with torch.inference_mode():
            outputs = self(tensors(inputs, next(self.parameters()).device))
        return {name: output.float().cpu().numpy() for name, output in outputs.items()}

    def export(self, example: Mapping[str, NDArray[Any]]) -> bytes:
        """The network as ONNX. Every dynamic axis of `example` must be longer than 1."""
        inputs = tensors(example, torch.device("cpu"))
        outputs = list(self.cpu().run(example))
        shapes = {
            name: dict.fromkeys(range(self.dynamic_axes[name]), torch.export.Dim.DYNAMIC)
            for name in inputs
        }
        for chatty in ("torch.onnx", "onnxscript", "onnx_ir"):
            logging.getLogger(chatty).setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                self,
                kwargs={"inputs": inputs},
                input_names=list(inputs),
                output_names=outputs,
                dynamic_shapes={"inputs": shapes},
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
        # The exporter notes source paths and stack traces, which do not belong in an archive.
        graph = model.graph
        for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
            del part.metadata_props[:]
        return bytes(model.SerializeToString())

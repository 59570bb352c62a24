import json

import pytest

from matie.config import import_plugins, load_config
from matie.core.neural import OnnxRunner
from matie.modules.network import Network

CONFIG = "test_fixtures/toy/config.jsonnet"


@pytest.fixture
def toy(in_root):
    """The toy model's config, with changes by dotted key."""
    import_plugins(["test_fixtures.toy"])
    return lambda changes=None: load_config(CONFIG, json.dumps(changes or {}))


@pytest.fixture
def quick_export(toy, monkeypatch):
    """Exports the toy network once and then swaps its weights in, which saves seconds a run."""
    import onnx

    export = Network.export

    def reuse(network, example):
        _EXPORTED.append(_EXPORTED[0] if _EXPORTED else export(network, example))
        model, weights = onnx.load_from_string(_EXPORTED[0]), network.state_dict()
        for tensor in model.graph.initializer:
            if tensor.name in weights:
                tensor.CopyFrom(
                    onnx.numpy_helper.from_array(weights[tensor.name].numpy(), tensor.name)
                )
        graph = model.SerializeToString()
        assert OnnxRunner(graph)(example)["logit"] == pytest.approx(
            network.run(example)["logit"], abs=1e-5
        )
        return graph

    monkeypatch.setattr(Network, "export", reuse)


_EXPORTED = []

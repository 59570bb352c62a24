import pytest

from matie.config import ConfigError, Lazy, Registrable, apply_overrides, load_config
from matie.config.builtin import builtin_modules
from matie.training.experiment import Experiment

built = []


class Shape(Registrable):
    default_implementation = "square"


@Shape.register("square")
class Square(Shape):
    def __init__(self, *, side: float = 1.0):
        self.side = side
        built.append(self)


@Shape.register("stack")
class Stack(Shape):
    def __init__(self, *, parts: list[Shape], spare: Lazy[Shape] | None = None):
        self.parts, self.spare = parts, spare


def test_nested_parts_are_built_and_lazy_ones_wait():
    stack = Shape.from_params(
        {"type": "stack", "parts": [{"side": 2}, "square"], "spare": {"side": 5}}
    )

    assert [part.side for part in stack.parts] == [2, 1]
    assert isinstance(stack.spare, Lazy)
    assert stack.spare.construct().side == 5


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"sdie": 2}, r"shape.parts.1.sdie: Unknown key. Did you mean 'side'\?"),
        ({"type": "sqare"}, r"shape.parts.1.type: .*Did you mean 'square'\?"),
        ({"side": "long"}, "shape.parts.1.side: Input should be a valid number"),
        ({"type": "stack"}, "shape.parts.1.parts: Required"),
        ({"type": "os.system"}, "not a registered Shape"),
        (7, "shape.parts.1: Expected an object"),
    ],
)
def test_a_fault_is_named_by_path_before_anything_is_built(part, message):
    built.clear()
    with pytest.raises(ConfigError, match=message):
        Shape.from_params({"type": "stack", "parts": [{}, part]}, ("shape",))
    assert not built


def test_a_name_is_registered_once():
    with pytest.raises(ConfigError, match="already registered"):
        Shape.register("square")(Stack)


def test_unsupported_allennlp_keys_are_refused(toy):
    with pytest.raises(ConfigError, match="vocabulary: Unknown key"):
        Experiment.check(toy({"vocabulary": {}}))
    with pytest.raises(ConfigError, match=r"write '\+accuracy'"):
        Experiment.check(toy({"trainer.validation_metric": "accuracy"}))


def test_jsonnet_imports_variables_and_overrides(tmp_path, monkeypatch):
    (tmp_path / "base.libsonnet").write_text("{a: {b: [1, {c: 2}], d: 3}}")
    (tmp_path / "main.jsonnet").write_text(
        "(import 'base.libsonnet') + {n: std.parseJson(std.extVar('N')), none: 'None'}"
    )
    monkeypatch.setenv("N", "4")

    config = load_config(tmp_path / "main.jsonnet", '{"a.b.1.c": 1 + 8, "a.new": true}')

    assert config == {"a": {"b": [1, {"c": 9}], "d": 3, "new": True}, "n": 4, "none": None}
    assert apply_overrides(config, "{a: {z: 0}}")["a"] == {"z": 0}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [('{"modle.x": 1}', "Did you mean 'model'"), ('{"model.3": 1}', "no item"), ("{", "overrides")],
)
def test_bad_overrides(overrides, message):
    with pytest.raises(ConfigError, match=message):
        apply_overrides({"model": [0]}, overrides)


def test_the_index_of_built_in_parts_is_true():
    import importlib

    for family, modules in builtin_modules().items():
        for name, module in modules.items():
            importlib.import_module(module)
            assert Registrable.families()[family].by_name(name).__module__ == module

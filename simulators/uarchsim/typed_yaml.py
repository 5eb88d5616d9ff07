"""Read a YAML file that a person typed."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import Composer

from uarchsim.errors import SimulationError

MAX_BYTES = 1 << 20


class _Loader(Composer, yaml.CSafeLoader):
    """Takes values as they are written, since YAML would read `010` as eight, `1:30` as ninety and `no` as false.

    libyaml parses, five times as fast as Python. Its own composer has no limit on nesting, and cannot be extended.
    """

    def __init__(self, text: bytes) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        keys = Counter(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode))
        if repeated := [key for key, times in keys.items() if times > 1]:
            raise ValueError(f"{repeated[0]} is given more than once")
        return node


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: node.value)


def read_yaml(path: Path, example: str, refusal: type[Exception] = SimulationError) -> dict[str, Any]:
    """The file's mapping, whose plain values are all text or None. `example` is a line that it might hold."""
    with path.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise refusal(f"{path}: is larger than {MAX_BYTES >> 20} MiB")
    try:
        content = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise refusal(f"{path}: is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict) or not content or not all(isinstance(key, str) for key in content):
        raise refusal(f"{path}: expected lines such as `{example}`")
    return content

"""Tell a simulator's configuration by its content, and read it."""

import json
import re
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.support.opening import open_text
from uarchlab.traces.configurations.champsim import champsim_configuration, is_champsim_configuration
from uarchlab.traces.configurations.configuration import Configuration
from uarchlab.traces.configurations.gem5 import gem5_configuration
from uarchlab.traces.configurations.gem5_objects import objects_of_ini, objects_of_json

# That of a full system with hundreds of cores and Ruby is a few tens of megabytes.
MAX_BYTES = 128 << 20
_HEAD_CHARACTERS = 4096
_INI = re.compile(r"(?:\s|[#;].*\n)*\[[\w.-]+\]\s*\n(?:.*\n)*?type *=")
_JSON = re.compile(r'\s*\[?\s*\{\s*"')
_SIMULATORS_KEYS = re.compile(r'"(?:cxx_class|ooo_cpu|executable_name)"')


def read_configuration(path: Path) -> Configuration | None:
    """None if the file is neither gem5's `config.ini` or `config.json`, nor ChampSim's configuration."""
    with open_text(path, MAX_BYTES, errors="replace") as file:
        head = file.read(_HEAD_CHARACTERS)
        try:
            if _INI.match(head):
                return gem5_configuration(objects_of_ini(head + file.read()))
            return _from_json(head + file.read()) if _JSON.match(head) else None
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: is no configuration that can be read: {error}") from None


def _from_json(text: str) -> Configuration | None:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        if _SIMULATORS_KEYS.search(text):
            raise ValueError(f"its JSON is cut short or damaged ({error})") from None
        return None
    if isinstance(content, dict) and (content.get("type") == "Root" or isinstance(content.get("system"), dict)):
        return gem5_configuration(objects_of_json(content))
    builds = content if isinstance(content, list) else [content]
    if not all(isinstance(build, dict) and is_champsim_configuration(build) for build in builds):
        return None
    if len(builds) > 1:
        raise ValueError(f"it lists {len(builds)} builds of ChampSim; give the configuration of one")
    return champsim_configuration(builds[0])

"""Find the unit behind a processor performance bug, from performance counters.

Each command is a function here. They are imported on first use, so that starting up costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

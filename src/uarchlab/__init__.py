"""Find the unit behind a processor performance bug, from performance counters.

Each command is a function here. They are imported on first use, so that starting up costs nothing.
"""

import lazy_loader

from uarchlab.support.start_up import keep_kernels_out_of_the_installation

keep_kernels_out_of_the_installation()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

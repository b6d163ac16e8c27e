"""Speed and memory against peers, measured in one run. See ``python -m benchmarks --help``."""

import os

# These pin OpenBLAS to an older processor's code, which would slow the peers. NumPy reads them on import.
for _setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_setting, None)

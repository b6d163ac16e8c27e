import os

# Idle threads of OpenMP and OpenBLAS spin, on a core that another test needs. Both read these as they load.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

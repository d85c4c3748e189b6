"""Run benchmarks by name, on one thread and fresh seeds: `python make.py benchmark [NAME ...]`."""

import importlib
import os
import sys
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1", TQDM_DISABLE="1")
sys.path.append(str(Path(__file__).parents[1]))  # What the benchmarks share with the tests.

if __name__ == "__main__":
    import numpy as np

    known = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(known)}.")
    seed = int(os.environ.get("BENCHMARK_SEED") or np.random.default_rng().integers(2**31))
    for name in sys.argv[1:] or known:
        print(f"\n## {name} (BENCHMARK_SEED={seed})")
        importlib.import_module(f"bench_{name}").main(np.random.default_rng(seed))

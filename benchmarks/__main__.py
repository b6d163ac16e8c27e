"""Print clusterlab's speed and memory beside its peers', as Markdown tables.

Each module of this package may offer ``cases(data)``, which yields a ``harness.Case`` per row, and
``report(data)`` and ``slow_report(data)``, which return Markdown of their own.
``data`` is the ``--data`` folder, or None.
"""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

import benchmarks
from benchmarks import harness, machine


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help="run only the rows whose module, work or peer has them all")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where the real data sets are")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each side (default: 3)")
    parser.add_argument("--slow", action="store_true", help="add the slowest peers and the largest data")
    arguments = parser.parse_args()
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"--data must be a folder, and {arguments.data} is not one")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def main():
    arguments = parse_arguments()

    def is_wanted(text):
        return all(word.lower() in text.lower() for word in arguments.words)

    print(machine.describe())
    missed, matched = [], False
    for _, name, _ in pkgutil.iter_modules(benchmarks.__path__):
        module = importlib.import_module(f"benchmarks.{name}")
        offered = module.cases(arguments.data) if hasattr(module, "cases") else ()
        cases = [case for case in offered if is_wanted(f"{name} {case.work} {case.peer}")]
        cases = [case for case in cases if arguments.slow or not case.is_slow]
        offered = ["report", *(["slow_report"] if arguments.slow else [])]
        reports = [
            getattr(module, each) for each in offered if hasattr(module, each) and is_wanted(f"{name} {each}")
        ]
        if cases or reports:
            matched = True
            print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}")
        if cases:
            print(f"\n{harness.HEADER}")
        for case in cases:
            outcome = harness.run(case, arguments.repeats)
            print(harness.format_row(case, outcome), flush=True)
            if not outcome.meets(case.must):
                missed.append(case.work)
        for report in (each(arguments.data) for each in reports):
            print(f"\n{report}", flush=True)
            missed += [line for line in report.splitlines() if harness.MISSED in line]
    if not matched:
        sys.exit(f"No row has all of these words: {' '.join(arguments.words)}")
    if missed:
        sys.exit(f"\nBelow what is required: {'; '.join(missed)}")


if __name__ == "__main__":
    main()

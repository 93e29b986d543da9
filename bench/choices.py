"""Says how close `auto` comes to the fastest forced back end, in CSV files from `xblas report`.

A choice is judged by the forced time of the back end that `auto` took, so timing `auto` itself adds no noise.

usage: choices.py REPORT_CSV...
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

FORCED = {"reference", "cpu", "openblas", "cuda", "cublas", "clblast"}
CLOSE = 1.1


def main() -> None:
    cases: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for path in sys.argv[1:]:
        for row in csv.DictReader(Path(path).read_text().splitlines()):
            if row["status"] == "ok" and not row["condition"]:
                cases[f"{row['routine']} {row['size']}"][row["backend"]] = row
    ratios = []
    for name, rows in cases.items():
        seconds = {backend: float(row["seconds"]) for backend, row in rows.items()}
        if "auto" not in seconds or not FORCED & seconds.keys():
            continue
        best = min(FORCED & seconds.keys(), key=seconds.__getitem__)
        ratios.append(seconds.get(rows["auto"]["ran_on"], seconds["auto"]) / seconds[best])
        if ratios[-1] > CLOSE:
            print(
                f"{name:28}{ratios[-1]:5.2f} times {best}'s {1e6 * seconds[best]:.4g} us, on {rows['auto']['ran_on']}"
            )
    close = sum(ratio <= CLOSE for ratio in ratios)
    print(
        f"within 10% on {close} of {len(ratios)} cases, {geometric_mean(ratios):.3f} times on average,"
        f" and {max(ratios):.2f} times at worst"
    )


if __name__ == "__main__":
    main()

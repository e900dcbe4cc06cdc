"""Counts how often the 95% confidence interval of 20 runs contains the mean of all runs.

soupstat run experiments/coverage.toml && python3 experiments/coverage.py
"""

import csv
import math
import statistics
from collections import defaultdict
from pathlib import Path

GROUP = 20
# The 97.5% points of Student's t with 19 degrees of freedom, and of the normal distribution.
QUANTILES = {"t": 2.093024054, "z": 1.959963985}


def main() -> None:
    by_generation: defaultdict[int, list[int]] = defaultdict(list)
    with Path("results/coverage/populations.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            by_generation[int(row["generation"])].append(int(row["population"]))

    for generation in (100, 1000):
        populations = by_generation[generation]
        mean = statistics.fmean(populations)
        groups = [populations[i : i + GROUP] for i in range(0, len(populations), GROUP)]
        errors = [
            abs(statistics.fmean(g) - mean) / statistics.stdev(g) * GROUP**0.5 for g in groups
        ]
        for name, quantile in QUANTILES.items():
            share = statistics.fmean(error <= quantile for error in errors)
            margin = QUANTILES["z"] * math.sqrt(share * (1 - share) / len(groups))
            print(f"generation {generation}, {name} interval: {share:.1%} ± {margin:.1%}")


if __name__ == "__main__":
    main()

"""Prints the values that the test `correction_matches_ppi_python` expects. Needs `pip install ppi-python`."""

import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

LABELLED_COUNT = 2000
CASE_COUNT = 10_000


def main() -> None:
    index = np.arange(CASE_COUNT)
    probabilities = (index * 37 + index // 7) % 100 / 100
    labels = ((index * 61 + index // 3) % 101 / 101 < 0.1 + 0.6 * probabilities).astype(float)
    data = labels[:LABELLED_COUNT], probabilities[:LABELLED_COUNT], probabilities[LABELLED_COUNT:]
    for weight in (0.0, 0.5, 1.0):
        low, high = ppi_mean_ci(*data, alpha=0.05, lam=weight)
        proportion = ppi_mean_pointestimate(*data, lam=weight).item()
        print(f"lambda {weight}: share {proportion:.7f}, radius {(high - low).item() / 2:.7f}")
    proportion = ppi_mean_pointestimate(*data).item()
    tuned = (proportion - data[0].mean()) / (data[2].mean() - data[1].mean())
    print(f"tuned lambda {tuned:.7f}: share {proportion:.7f}")


if __name__ == "__main__":
    main()

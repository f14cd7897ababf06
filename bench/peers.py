"""The peers' programs for one cell: majority vote on `follower` under leave-one-out.

They assume that there are no duplicate edges, which Idokoro checks.

usage: peers.py polars|duckdb DATA_DIR
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path


def create_polars_job(edges: Path, labels: Path) -> Callable[[], float]:
    import polars as pl

    def job() -> float:
        follows, homes = (pl.scan_csv(path, separator="\t", comment_prefix="#") for path in (edges, labels))
        sizes = homes.group_by("area").len("size")
        votes = follows.join(homes, left_on="source", right_on="user").group_by("target", "area").len("votes")
        candidates = votes.join(sizes, on="area").join(homes.rename({"area": "truth"}), left_on="target", right_on="user")
        others = pl.col("size").cast(pl.Int64) - (pl.col("area") == pl.col("truth"))
        # One integer that sorts by votes, then by size, then by the lower code.
        rank = (pl.col("votes").cast(pl.Int64) * 10**7 + others) * 10**5 + 99_999 - pl.col("area")
        winners = candidates.group_by("target").agg(rank.max().alias("rank"), pl.col("truth").first())
        return float(winners.select((99_999 - pl.col("rank") % 10**5 == pl.col("truth")).mean()).collect().item())

    return job


def create_duckdb_job(edges: Path, labels: Path) -> Callable[[], float]:
    import duckdb

    query = Path(__file__).with_name("one_cell.sql").read_text()
    return lambda: float(duckdb.execute(query, {"edges": str(edges), "labels": str(labels)}).fetchall()[0][0])


def main(peer: str, directory: Path) -> None:
    job = {"polars": create_polars_job, "duckdb": create_duckdb_job}[peer](directory / "edges.tsv", directory / "labels.tsv")
    start = time.perf_counter()
    precision = job()
    print(json.dumps({"seconds": time.perf_counter() - start, "results": [{"precision": precision}]}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

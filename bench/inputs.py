"""Variants of the inputs.

usage: inputs.py handles DATA_DIR OUT_DIR | crawl DATA_DIR | jsonl TABLE OUT | tenfold TABLE OUT
"""

import sys
from pathlib import Path
from typing import IO

import polars as pl

# The crawl of Hironaka et al. (2017).
CRAWL_ROWS = 417_334_528
CRAWL_USERS = 62_676_854


def read_table(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", comment_prefix="#", infer_schema=False, quote_char=None)


def write_handles(graph: Path, out: Path) -> None:
    """The same graph, with ids of 11 to 17 letters and digits."""
    out.mkdir(exist_ok=True)
    for name, columns in [("edges.tsv", ["source", "target"]), ("labels.tsv", ["user"])]:
        handles = [pl.lit("user_jp").str.head(pl.col(id).hash() % 6 + 2).add(pl.col(id)).alias(id) for id in columns]
        read_table(graph / name).with_columns(handles).write_csv(out / name, separator="\t")


def write_crawl(graph: Path, out: IO[bytes]) -> None:
    """Writes the graph's edges, interleaved with edges from its users to tens of millions of unlabelled users."""
    block_count = 100
    follows = read_table(graph / "edges.tsv").cast(pl.UInt64)
    users = follows["source"].unique()
    out.write(b"source\ttarget\n")
    for block, labelled_edges in enumerate(follows.iter_slices(len(follows) // block_count + 1)):
        draws = pl.int_range((CRAWL_ROWS - len(follows)) // block_count, eager=True).hash(block)
        unlabelled_edges = pl.DataFrame({"source": users.gather(draws % len(users)), "target": draws // 1000 % CRAWL_USERS + 4 * 10**9})
        pl.concat([labelled_edges, unlabelled_edges]).write_csv(out, separator="\t", include_header=False)


def write_tenfold(posts: Path, out: Path) -> None:
    """Each post ten times, by ten different users."""
    table = read_table(posts).drop("post", strict=False)
    copies = [table.with_columns(pl.col("user") + f"-{copy}") for copy in range(10)]
    pl.concat(copies).write_csv(out, separator="\t", quote_style="never")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[2:]]
    match sys.argv[1]:
        case "handles":
            write_handles(*paths)
        case "crawl":
            write_crawl(paths[0], sys.stdout.buffer)
        case "jsonl":
            read_table(paths[0]).write_ndjson(paths[1])
        case "tenfold":
            write_tenfold(*paths)
        case _:
            sys.exit(__doc__)

"""Writes the Parquet files of the tests into the present folder. Needs pandas, pyarrow and polars."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq


def write(name: str, table: pa.Table, compression: str = "snappy", version: str = "1.0", rows: int = 100) -> None:
    pq.write_table(table, f"{name}.parquet", compression=compression, data_page_version=version, row_group_size=rows, store_schema=False)


edges = pa.table({"source": ["p", "q"], "target": ["a", "b"]})
write("edges-none", edges, "none")
write("edges-snappy", edges, rows=1)
write("edges-gzip-v2", edges, "gzip", "2.0")
write("edges-brotli", edges, "brotli")
write("edges-nested", pa.table({"tags": [["x"], []], "from": [{"id": "p"}, {"id": "q"}], "to": [{"id": "a"}, {"id": "b"}]}))
pl.from_arrow(edges).write_parquet("edges-zstd-polars.parquet")

numbers = pd.DataFrame({"source": [2**64 - 1, 2, 3], "target": [101.0, None, 2.0**60]}, index=[4, 9, 7])
write("edges-numbers", pa.Table.from_pandas(numbers))

posts = {
    "user": pa.array([-7], pa.int32()),
    "time": pa.array([datetime(2011, 3, 11, 5, 46, tzinfo=UTC)], pa.timestamp("ms", "UTC")),
    "local": pa.array([datetime(2011, 3, 11, 14, 46)], pa.timestamp("ns")),
    "day": [date(2011, 3, 11)],
    "lat": [Decimal("-0.05")],
    "lon": [139.7],
    "seen": [True],
    "text": ["渋谷なう"],
}
write("posts", pa.table(posts))

columns = {
    "plain": ("PLAIN", ["p", None, "qq"]),
    "lengths": ("DELTA_LENGTH_BYTE_ARRAY", ["a", "bbb", None]),
    "prefixes": ("DELTA_BYTE_ARRAY", ["abc", "abd", "x"]),
    "deltas": ("DELTA_BINARY_PACKED", [5, None, 900]),
    "nulls": ("DELTA_BINARY_PACKED", pa.array([None] * 3, pa.int32())),
    "split": ("BYTE_STREAM_SPLIT", [0.5, 1.5, None]),
    "fixed": ("PLAIN", pa.array([b"ab", None, b"cd"], pa.binary(2))),
}
for version in [1, 2]:
    pq.write_table(
        pa.table({name: values for name, (_, values) in columns.items()}),
        f"encodings-v{version}.parquet",
        column_encoding={name: encoding for name, (encoding, _) in columns.items()},
        data_page_version=f"{version}.0",
        compression="none",
        use_dictionary=False,
        write_statistics=False,
        store_schema=False,
    )

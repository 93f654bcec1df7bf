"""Usage: arrow.py OURS THEIRS. Checks gomr's files with pyarrow, DuckDB and fastavro, and writes their own."""
import json
import sys
from pathlib import Path

import duckdb
import fastavro
import pyarrow as pa
from pyarrow import orc, parquet

sys.dont_write_bytecode = True
import rows

ours, theirs = map(Path, sys.argv[1:])
duckdb.sql("set TimeZone = 'UTC'")
for path in sorted(ours.iterdir()):
    if path.suffix == ".parquet":
        rows.check(path.name, parquet.read_table(path, page_checksum_verification=True).to_pylist())
        rows.check("DuckDB " + path.name, duckdb.sql(f"from '{path}'").to_arrow_table().to_pylist())
        assert duckdb.sql(f"select count(*) from '{path}' where price < 0 and name >= 'é'").fetchone() == (14,)
    elif path.suffix == ".orc" and "brotli" not in path.name:  # Arrow's ORC lacks that codec, and times before 1678.
        rows.check(path.name, orc.read_table(path, columns=[c for c in rows.row(0) if c != "at"]).to_pylist())
    elif path.suffix == ".avro":
        with path.open("rb") as f:
            rows.check(path.name, list(fastavro.reader(f)))
            f.seek(0)
            avro_schema = json.loads(fastavro.reader(f).metadata["avro.schema"])
    elif path.suffix in (".csv", ".jsonl") and "spark" not in path.name:
        types = {"id": "bigint", "small": "tinyint", "flag": "boolean", "share": "double", "name": "text", "kind": "text",
                 "price": "decimal(9,2)", "wide": "decimal(38,16)", "day": "date", "at": "timestamp"}
        if path.suffix == ".csv":
            query = f"from read_csv('{path}', columns={types}, header=true, allow_quoted_nulls=false, escape='\"')"
        else:  # DuckDB takes JSON's numbers for floats.
            types["wide"], types["grid"] = "json", "int[][]"
            query = f"select * exclude wide from read_json('{path}', columns={types})"
        rows.check(path.name, duckdb.sql(query).to_arrow_table().to_pylist())

data = [rows.row(i) for i in range(rows.COUNT)]
table = pa.Table.from_pylist(data, pa.schema({
    "id": pa.int64(), "small": pa.int8(), "flag": pa.bool_(), "share": pa.float64(), "name": pa.string(),
    "kind": pa.string(), "price": pa.decimal128(9, 2), "wide": pa.decimal128(38, 16), "day": pa.date32(),
    "at": pa.timestamp("us"), "blob": pa.binary(), "grid": pa.list_(pa.list_(pa.int32())),
    "stock": pa.map_(pa.string(), pa.struct({"n": pa.int32()})),
}))
encodings = {"id": "DELTA_BINARY_PACKED", "small": "DELTA_BINARY_PACKED", "share": "BYTE_STREAM_SPLIT", "flag": "RLE",
             "name": "DELTA_BYTE_ARRAY", "kind": "DELTA_LENGTH_BYTE_ARRAY", "wide": "DELTA_BYTE_ARRAY"}
parquet.write_table(table, theirs / "default.parquet", row_group_size=5000)
parquet.write_table(table, theirs / "old.parquet", use_deprecated_int96_timestamps=True, compression="brotli",
                    use_compliant_nested_type=False, data_page_size=500, store_decimal_as_integer=True)
parquet.write_table(table, theirs / "new.parquet", data_page_version="2.0", use_dictionary=False, compression="lz4",
                    column_encoding=encodings)
for version, codec in ("0.11", "zlib"), ("0.12", "zstd"), ("0.12", "lz4"), ("0.12", "uncompressed"):
    orc.write_table(table, theirs / f"{version}-{codec}.orc", file_version=version, compression=codec,
                    stripe_size=50000, dictionary_key_size_threshold=0.5)
duckdb.sql(f"copy (from '{theirs}/default.parquet') to '{theirs}/duck.parquet'")
for suffix in "csv", "jsonl":
    duckdb.sql(f"copy (select * exclude (blob, grid, stock) replace (wide::text as wide) from '{theirs}/default.parquet')"
               f" to '{theirs}/duck.{suffix}' (format {suffix.rstrip('l')})")
with (theirs / "fast.avro").open("wb") as f:
    fastavro.writer(f, avro_schema, [r | {"at": r["at"].replace(tzinfo=rows.dt.timezone.utc)} for r in data], "deflate")

"""Usage: columns.py DIR. Writes the extremes of each type of column, one to a file, and lists each file with its value."""
import datetime as dt
import sys
from decimal import Decimal

import pyarrow as pa
from pyarrow import orc, parquet

cases = [(pa.bool_(), "bool", [True]), (pa.string(), "text", ["é"]), (pa.binary(), "text", [b"ab"])]
for bits in 8, 16, 32, 64:
    cases.append((getattr(pa, f"int{bits}")(), "number", [-2**(bits - 1), 7, 2**(bits - 1) - 1]))
    cases.append((getattr(pa, f"uint{bits}")(), "number", [2**bits - 1]))
cases += [(pa.float32(), "number", [-1.5, 2.0**40]), (pa.float64(), "number", [0.1, 3.0, 2.0**64])]
cases += [(pa.decimal128(p, 2), "decimal", [Decimal("-0.05"), Decimal("9" * (p - 2) + ".99")]) for p in (4, 18, 38)]
cases += [(pa.date32(), "date", [dt.date(1, 1, 1), dt.date(9999, 12, 31)])]
cases += [(pa.timestamp(unit), "time", [dt.datetime(1, 1, 1, 1), dt.datetime(9999, 12, 31, 1, 2, 3, 4000)]) for unit in ("ms", "us")]
cases += [(pa.timestamp("ns"), "time", [dt.datetime(1969, 12, 31, 1, 2, 3, 456789)])]

count = 0
for kind, family, values in cases:
    for value in values:
        deep = pa.array([[[("k", {"v": value})]]], pa.list_(pa.map_(pa.string(), pa.struct({"v": kind}))))
        table = pa.table({"v": pa.array([value], kind), "deep": deep})
        text = {"number": lambda: Decimal(value), "date": lambda: f"{value.isoformat()}T00:00:00Z",
                "time": lambda: value.isoformat() + "Z"}.get(family, lambda: "ab" if value == b"ab" else value)()
        for module, suffix in (parquet, "parquet"), (orc, "orc"):
            if module is parquet or not pa.types.is_unsigned_integer(kind):
                count += 1
                module.write_table(table, f"{sys.argv[1]}/{count}.{suffix}")
                print(f"{count}.{suffix}", family, str(text).lower() if family == "bool" else text)

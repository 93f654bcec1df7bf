"""Usage: tpch.py duckdb|spark N FILE OUTDIR answers a query of TPC-H from the table lineitem, in Parquet, ORC or JSON lines.
       tpch.py convert PARQUET FILE writes that table in the format that the suffix of FILE names.
"""
import sys
from pathlib import Path

NET = "l_extendedprice * (1 - l_discount)"
QUERIES = {
    "1": f"""SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum({NET}), sum({NET} * (1 + l_tax)),
                    avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
             FROM lineitem WHERE l_shipdate <= DATE '1998-09-02'
             GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""",
    "6": """SELECT sum(l_extendedprice * l_discount) FROM lineitem
            WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
              AND l_discount >= 0.05 AND l_discount <= 0.07 AND l_quantity < 24""",
}
# JSON has no types, so the peers are told them, as gomr is by its struct.
COLUMNS = {"l_returnflag": "string", "l_linestatus": "string", "l_shipdate": "date"} | dict.fromkeys(
    ["l_quantity", "l_extendedprice", "l_discount", "l_tax"], "decimal(15,2)")


def duck():
    import duckdb
    return duckdb.connect(config={"threads": 2, "autoinstall_known_extensions": False})


def convert(source: str, target: str) -> None:
    if target.endswith(".jsonl"):
        duck().execute(f"COPY (FROM '{source}') TO '{target}' (FORMAT json)")
        return
    import pyarrow
    from pyarrow import orc
    with orc.ORCWriter(target, compression="snappy", dictionary_key_size_threshold=0.8) as out:
        for batch in duck().sql(f"FROM '{source}'").to_arrow_reader():
            out.write(pyarrow.Table.from_batches([batch]))


def answer(engine: str, query: str, path: str) -> list:
    is_json = path.endswith(".jsonl")
    if engine == "duckdb":
        table = f"read_json('{path}', columns={COLUMNS})" if is_json else f"'{path}'"
        return duck().execute(f"WITH lineitem AS (FROM {table}) {query}").fetchall()
    from pyspark.sql import SparkSession
    spark = SparkSession.builder.master("local[2]").config(map={
        "spark.ui.enabled": False, "spark.sql.shuffle.partitions": 2, "spark.driver.memory": "4g"}).getOrCreate()
    if is_json:
        frame = spark.read.json(path, ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items()))
    else:
        frame = spark.read.load(path, path.rsplit(".", 1)[1])
    frame.createTempView("lineitem")
    return spark.sql(query).collect()


if sys.argv[1] == "convert":
    convert(*sys.argv[2:])
else:
    engine, number, path, out = sys.argv[1:]
    Path(out).mkdir()
    rows = answer(engine, QUERIES[number], path)
    Path(out, "part-0").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))

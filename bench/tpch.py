"""Usage: tpch.py duckdb|spark|spark-yarn N PATH OUTDIR answers a query of TPC-H. PATH is a folder of tables in Parquet,
           or the table lineitem in Parquet, ORC or JSON lines.
       tpch.py convert PARQUET FILE writes that table in the format that the suffix of FILE names.
"""
import re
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
    "3": f"""SELECT o_orderkey, sum({NET}) AS revenue, o_orderdate, o_shippriority FROM lineitem, orders, customer
             WHERE l_orderkey = o_orderkey AND o_custkey = c_custkey AND c_mktsegment = 'BUILDING'
               AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
             GROUP BY o_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10""",
    "5": f"""SELECT n_name, sum({NET}) AS revenue FROM region, nation, customer, orders, lineitem, supplier
             WHERE r_name = 'ASIA' AND n_regionkey = r_regionkey AND c_nationkey = n_nationkey AND o_custkey = c_custkey
               AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
               AND l_orderkey = o_orderkey AND s_suppkey = l_suppkey AND s_nationkey = n_nationkey
             GROUP BY n_name ORDER BY revenue DESC""",
    "13": """WITH counted AS (SELECT c_custkey, count(o_orderkey) AS placed FROM customer LEFT JOIN orders
                              ON o_custkey = c_custkey AND o_comment NOT LIKE '%special%requests%' GROUP BY c_custkey)
             SELECT placed, count(*) AS buyers FROM counted GROUP BY placed ORDER BY buyers DESC, placed DESC""",
    "18": """WITH large AS (SELECT l_orderkey, sum(l_quantity) AS things FROM lineitem GROUP BY l_orderkey HAVING things > 300)
             SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, things FROM large, orders, customer
             WHERE o_orderkey = l_orderkey AND c_custkey = o_custkey ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""",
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


def tables(query: str, path: str) -> dict[str, str]:
    """Returns the file of each table that a query reads."""
    if "." in path:
        return {"lineitem": path}
    names = ["customer", "lineitem", "nation", "orders", "region", "supplier"]
    return {name: f"{path}/{name}.parquet" for name in names if re.search(rf"\b{name}\b", query)}


def session(engine: str):
    import pyspark
    from pyspark.sql import SparkSession
    settings = {"spark.ui.enabled": False, "spark.sql.shuffle.partitions": 2, "spark.master": "local[2]", "spark.driver.memory": "4g"}
    if engine == "spark-yarn":  # The NodeManager is on this machine, so it need not fetch the jars.
        settings |= {
            "spark.master": "yarn", "spark.driver.host": "localhost", "spark.executor.instances": 1,
            "spark.executor.cores": 2, "spark.executor.memory": "2g", "spark.yarn.populateHadoopClasspath": False,
            "spark.yarn.jars": f"local:{Path(pyspark.__file__).resolve().parent}/jars/*",
            "spark.yarn.appMasterEnv.SPARK_LOCAL_IP": "127.0.0.1", "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1"}
    return SparkSession.builder.config(map=settings).getOrCreate()


def answer(engine: str, query: str, path: str) -> list:
    is_json = path.endswith(".jsonl")
    if engine == "duckdb":
        db = duck()
        for name, file in tables(query, path).items():
            source = f"read_json('{file}', columns={COLUMNS})" if is_json else f"'{file}'"
            db.execute(f"CREATE VIEW {name} AS FROM {source}")
        return db.execute(query).fetchall()
    spark = session(engine)
    for name, file in tables(query, path).items():
        if is_json:
            frame = spark.read.json(file, ", ".join(f"{column} {kind}" for column, kind in COLUMNS.items()))
        else:
            frame = spark.read.load(file, file.rsplit(".", 1)[1])
        frame.createTempView(name)
    return spark.sql(query).collect()


if sys.argv[1] == "convert":
    convert(*sys.argv[2:])
else:
    engine, number, path, out = sys.argv[1:]
    Path(out).mkdir()
    rows = answer(engine, QUERIES[number], path)
    Path(out, "part-0").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))

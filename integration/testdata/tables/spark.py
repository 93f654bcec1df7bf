"""spark.py URI DB DIR: makes tables, writes DIR/ready, waits for DIR/written, and judges what gomr wrote."""
import os, pathlib, sys, time
from pyspark.sql import SparkSession

uri, db, signs = sys.argv[1:]
os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
builder = (SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
           .config("spark.driver.extraJavaOptions", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1")
           .config("spark.sql.shuffle.partitions", "1").config("spark.sql.session.timeZone", "UTC")
           .config("spark.sql.warehouse.dir", signs + "/warehouse").config("spark.hadoop.hive.metastore.uris", uri)
           .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict"))
spark = builder.enableHiveSupport().getOrCreate()
spark.sparkContext.setLogLevel("OFF")
sql = spark.sql
sql(f"CREATE DATABASE {db}")
sql(f"USE {db}")
columns = "(id bigint, price decimal(12,2), at timestamp, tags array<string>) PARTITIONED BY (day string, h int)"
sql("""CREATE TEMP VIEW src AS SELECT id, decimal(id / 4 * 100) / 100 price, timestamp'2026-12-31 01:02:03.456' at,
       array('a', NULL, string(id)) tags, elt(int(id % 3) + 1, 'd1', 'a/b:c =%é', NULL) day, int(id % 2) h
       FROM range(0, 60, 1, 1)""")
for table, stored in ("p", "PARQUET"), ("o", "ORC"), ("t", "TEXTFILE"), ("a", "AVRO"):
    sql(f"CREATE TABLE {table} {columns} STORED AS {stored}")
    sql(f"INSERT INTO {table} SELECT * FROM src")
sql("ANALYZE TABLE o PARTITION (day = 'd1', h = 0) COMPUTE STATISTICS")
sql("CREATE TABLE j (id bigint) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'")
sql("CREATE TABLE b (id bigint) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC")
sql("CREATE VIEW v AS SELECT * FROM p")

pathlib.Path(signs, "ready").touch()
while not pathlib.Path(signs, "written").exists():
    time.sleep(0.1)


def rows(query):
    return sorted(map(repr, map(tuple, sql(query).collect())))


source = rows("SELECT id, cast(price AS decimal(12,2)), at, tags, day, h FROM src")
for table in "from_p", "from_t", "from_a":
    assert rows(f"FROM {table}") == source, (table, rows(f"FROM {table}")[:3], source[:3])
    assert rows(f"SHOW PARTITIONS {table}") == rows("SHOW PARTITIONS p"), table
sql("REFRESH TABLE o")
want = rows("SELECT * FROM p WHERE day IS DISTINCT FROM 'd1' OR (h = 0 AND id < 30)")
assert rows("FROM o") == want, (rows("FROM o"), want)
assert "10 rows" not in str(rows("DESCRIBE EXTENDED o PARTITION (day = 'd1', h = 0)")), "stale statistics"

"""spark.py URI DB DIR JSON_JARS [HIVE_4_JARS]

Makes tables, writes DIR/ready, waits for DIR/written, and judges what gomr wrote.
"""
import json, os, pathlib, sys, time
from pyspark.sql import SparkSession

uri, db, signs, json_jars, *hive4 = sys.argv[1:]
os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
builder = (SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
           .config("spark.driver.extraJavaOptions", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1")
           .config("spark.sql.shuffle.partitions", "1").config("spark.sql.session.timeZone", "UTC")
           .config("spark.sql.warehouse.dir", signs + "/warehouse").config("spark.hadoop.hive.metastore.uris", uri)
           .config("spark.hadoop.hive.warehouse.subdir.inherit.perms", "false").config("spark.sql.codegen.wholeStage", "false")
           .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict"))
builder.config("spark.driver.extraClassPath", json_jars + "/*")
if hive4:
    builder.config(map={"spark.sql.hive.metastore.version": "4.0.1", "spark.sql.hive.metastore.jars": "path",
                        "spark.sql.hive.metastore.jars.path": f"file://{hive4[0]}/*.jar"})
spark = builder.enableHiveSupport().getOrCreate()
spark.sparkContext.setLogLevel("OFF")
sql = spark.sql
sql(f"CREATE DATABASE {db}")
sql(f"USE {db}")
columns = """(id bigint, price decimal(12,2), at timestamp, tags array<string>, sizes map<string,struct<w:double>>)
          PARTITIONED BY (day string, h int)"""
sql("""CREATE TEMP VIEW src AS SELECT id, decimal(id / 4 * 100) / 100 price, timestamp'2026-12-31 01:02:03.456' at,
       array('a,"b', NULL, string(id)) tags, map('k', named_struct('w', id / 8), 'l', NULL) sizes,
       elt(int(id % 3) + 1, 'd1', 'a/b:c =%é', NULL) day, int(id % 2) h FROM range(0, 60, 1, 1)""")
formats = {"p": "STORED AS PARQUET", "o": "STORED AS ORC", "a": "STORED AS AVRO",
           "t": r"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\'",
           "json": "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"}
if hive4:  # no SerDe for JSON suits both that client and the Hive 2.3 with which Spark reads files
    del formats["json"]
for table, stored in formats.items():
    sql(f"CREATE TABLE {table} {columns} {stored}")
    sql(f"CREATE TABLE to_{table} {columns} {stored}")
    sql(f"INSERT INTO {table} SELECT * FROM src")
sql("ANALYZE TABLE o PARTITION (day = 'd1', h = 0) COMPUTE STATISTICS")
sql("CREATE TABLE j (id bigint) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'")
sql("CREATE TABLE b (id bigint) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC")
sql("CREATE VIEW v AS SELECT * FROM p")

pathlib.Path(signs, "ready").touch()
while not pathlib.Path(signs, "written").exists():
    time.sleep(0.1)


def rows(query):
    return sorted(json.dumps(row, default=str, sort_keys=True) for row in sql(query).collect())


source = rows("SELECT id, cast(price AS decimal(12,2)), at, tags, sizes, day, h FROM src")
partitions = rows("SHOW PARTITIONS p")
for name in formats:
    # Through Hive's SerDes, Spark reads the name of the null partition as a string, in its own tables too.
    for table, want in (f"from_{name}", source), (f"to_{name}", source if name in ("p", "o") else rows(f"FROM {name}")):
        got = rows(f"FROM {table}")
        assert got == want and len(got) == 60, (table, sorted(set(got) ^ set(want))[:4])
        assert rows(f"SHOW PARTITIONS {table}") == partitions, table
sql("REFRESH TABLE o")
want = rows("SELECT * FROM p WHERE day IS DISTINCT FROM 'd1' OR (h = 0 AND id < 30)")
assert rows("FROM o") == want, (rows("FROM o"), want)
assert "10 rows" not in str(rows("DESCRIBE EXTENDED o PARTITION (day = 'd1', h = 0)")), "stale statistics"

"""Usage: spark.py OURS THEIRS. Checks gomr's files with Spark, which then writes them again in its own ways."""
import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

ours, theirs = map(Path, sys.argv[1:])
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
spark = SparkSession.builder.master("local[1]").config(map={
    "spark.ui.enabled": False, "spark.sql.session.timeZone": "UTC", "spark.sql.shuffle.partitions": 1,
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Duser.timezone=UTC",
}).getOrCreate()


def digest(frame) -> tuple:
    text = ", ".join(f"cast({c} as string)" if c != "blob" else "hex(blob)" for c in frame.columns)
    return tuple(frame.selectExpr("count(*)", f"bit_xor(xxhash64({text}))").first())


# The file that arrow.py wrote from the rows' formula says what is right.
right = spark.read.parquet(str(theirs / "default.parquet"))
right = right.withColumn("at", right.at.cast("timestamp"))
want = digest(right)
for name in "snappy.parquet", "lzo.orc", "zstd.orc", "old.orc":
    frame = spark.read.format(name.split(".")[1]).load(str(ours / name))
    assert digest(frame) == want, name
    assert frame.where("price < 0 and name >= 'é' and share > 0 and day > '1000-01-01'").count() == 8, name
flat = right.drop("blob", "grid", "stock")
assert digest(spark.read.csv(str(ours / "spark.csv"), flat.schema, header=True).fillna("", "kind")) == digest(flat)
assert digest(spark.read.json(str(ours / "plain.jsonl"), right.schema)) == want

for path in theirs.iterdir():
    if path.name != "default.parquet":
        path.unlink()
right.write.orc(str(theirs / "spark.orc"))
right.write.option("compression", "lzo").option("orc.write.format", "0.11").orc(str(theirs / "old.orc"))
right.write.option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX").json(str(theirs / "spark.jsonl"))
flat.write.csv(str(theirs / "spark.csv"), header=True, timestampFormat="yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
for key in "datetimeRebaseModeInWrite", "int96RebaseModeInWrite":
    spark.conf.set("spark.sql.parquet." + key, "LEGACY")
spark.conf.set("spark.sql.parquet.writeLegacyFormat", True)
spark.conf.set("spark.sql.session.timeZone", "America/Los_Angeles")
right = spark.read.parquet(str(ours / "snappy.parquet"))
right.write.parquet(str(theirs / "int96.parquet"))
spark.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
right.write.parquet(str(theirs / "micros.parquet"))

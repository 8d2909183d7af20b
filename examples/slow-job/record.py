"""Builds the tables, runs job.py without and with the fix, and writes before.gz and after.gz. Needs pyspark."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

HERE = Path(__file__).resolve().parent
SLOW, FIXED = ".join(sellers,", '.join(sellers.hint("broadcast"),'

# By name: the rows, and the columns. Three sales in four are the shop's own, under seller 1.
TABLES = {
    "sales": (
        6_000_000,
        "if(id % 4 > 0, 1, pmod(hash(id), 400000)) AS seller_id, id % 365 AS day_id, pmod(hash(id, 1), 5000)"
        " AS product_id, id % 300 AS store_id, id % 70 AS campaign_id, id % 997 + 1 AS amount",
    ),
    "sellers": (400_000, "id AS seller_id, id % 3 AS tier, md5(string(id)) AS account"),
    "products": (5_000, "id AS product_id, concat('category ', id % 12) AS category"),
    "stores": (300, "id AS store_id, concat('country ', id % 9) AS country"),
    "campaigns": (50, "id AS campaign_id, concat('channel ', id % 4) AS channel"),
    "days": (365, "id AS day_id, id div 31 AS month"),
}


def build(lake: Path) -> None:
    spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
    for name, (rows, columns) in TABLES.items():
        spark.sql(f"SELECT {columns} FROM range(0, {rows}, 1, 4)").write.parquet(str(lake / name))
    spark.stop()


def impersonal(line: str, folder: Path) -> str:
    """Without the recording machine's paths and user."""
    event = json.loads(line.replace(str(folder), ""))
    for section in ("JVM Information", "Hadoop Properties", "System Properties", "Classpath Entries"):
        if section in event:
            event[section] = {}
    if "User" in event:
        event["User"] = "spark"
    return json.dumps(event, separators=(",", ":")) + "\n"


def record(name: str, code: str, folder: Path) -> None:
    logs = folder / name
    logs.mkdir()
    (folder / "job.py").write_text(code)
    settings = {
        "master": "local[2]",
        "driver.memory": "2g",
        "ui.enabled": "false",
        "eventLog.enabled": "true",
        "eventLog.dir": logs,
        # The tables are a cluster's in miniature, and so are the tasks.
        "sql.adaptive.advisoryPartitionSizeInBytes": "2m",
    }
    flags = " ".join(f"--conf spark.{key}={value}" for key, value in settings.items())
    env = {**os.environ, "LAKE": str(folder / "lake"), "PYSPARK_SUBMIT_ARGS": f"{flags} pyspark-shell"}
    subprocess.run([sys.executable, "job.py"], cwd=folder, env=env, check=True)
    lines = next(logs.glob("local-*")).read_text().splitlines()
    (HERE / f"{name}.gz").write_bytes(gzip.compress("".join(impersonal(line, folder) for line in lines).encode()))


def main() -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    code = (HERE / "job.py").read_text()
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder) / "lake")
        record("before", code, Path(folder))
        record("after", code.replace(SLOW, FIXED), Path(folder))


if __name__ == "__main__":
    main()

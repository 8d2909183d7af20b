"""Runs that the worker's plain `collect` does not cover: measured ones, and streams."""

import tempfile
import time
import uuid
from typing import Any

from oracle import items
from pyspark.sql import DataFrame, SparkSession

MOST_TASKS = 10_000


def rows_read_by(task: Any) -> int:
    metrics = task.taskMetrics().get()
    return int(metrics.inputMetrics().recordsRead() + metrics.shuffleReadMetrics().recordsRead())


def measured(spark: SparkSession, df: DataFrame) -> dict[str, Any]:
    """Collects `df`, and asks Spark's own status store what that took."""
    context, group = spark.sparkContext, str(uuid.uuid4())
    context.setLocalProperty("spark.jobGroup.id", group)
    start = time.monotonic()
    rows = sorted(map(str, df.collect()))
    seconds = time.monotonic() - start

    core: Any = context._jsc.sc()
    core.listenerBus().waitUntilEmpty()
    store, tracker = core.statusStore(), core.statusTracker()
    stages = {stage for job in tracker.getJobIdsForGroup(group) for stage in tracker.getJobInfo(job).get().stageIds()}
    tasks = [task for stage in stages for task in items(store.taskList(stage, 0, MOST_TASKS))]
    return {
        "rows": rows,
        "seconds": seconds,
        "shuffledBytes": sum(store.lastStageAttempt(stage).shuffleWriteBytes() for stage in stages),
        "heaviestTaskRows": max(rows_read_by(task) for task in tasks if task.status() == "SUCCESS"),
    }


def streamed(spark: SparkSession, sql: str, tables: list[str]) -> str:
    """The plan of the last batch. Each table is read as the stream `TABLE_stream`, with a watermark on `at`."""
    for table in tables:
        spark.readStream.table(table).withWatermark("at", "1 minute").createOrReplaceTempView(f"{table}_stream")
    with tempfile.TemporaryDirectory() as checkpoints:
        writer = spark.sql(sql).writeStream.format("noop").option("checkpointLocation", checkpoints)
        query = writer.trigger(availableNow=True).start()
        query.awaitTermination()
        return str(query._jsq.explainInternal(False))

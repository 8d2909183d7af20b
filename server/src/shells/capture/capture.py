def joinsight_capture(df: object, run: bool = False, sql: str = "") -> str:
    """The text of a Joinsight .plan file for a DataFrame: print(joinsight_capture(df)).

    Call it after df.collect(), or pass run=True to run the query here without fetching its rows.
    With the query's text as sql, quick fixes can put hints in it.
    """
    import contextlib
    import io
    import itertools
    from typing import Any

    keys = """adaptive.enabled adaptive.nonEmptyPartitionRatioForBroadcastJoin adaptive.advisoryPartitionSizeInBytes
        adaptive.maxShuffledHashJoinLocalMapThreshold autoBroadcastJoinThreshold adaptive.autoBroadcastJoinThreshold
        adaptive.optimizer.excludedRules join.preferSortMergeJoin shuffledHashJoinFactor shuffle.partitions
        adaptive.coalescePartitions.initialPartitionNum maxBroadcastTableSize adaptive.skewJoin.enabled
        adaptive.skewJoin.skewedPartitionThresholdInBytes adaptive.skewJoin.skewedPartitionFactor
        adaptive.forceOptimizeSkewedJoin optimizer.disableHints adaptive.coalescePartitions.enabled"""
    frame: Any = df
    spark = frame.sparkSession if hasattr(type(df), "sparkSession") else frame.sql_ctx.sparkSession
    lines = [f"-- spark {spark.version}"]
    for key in [*(f"spark.sql.{key}" for key in keys.split()), "spark.driver.maxResultSize"]:
        with contextlib.suppress(Exception):  # This Spark does not have the setting.
            value = spark.conf.get(key)
            if value is not None or key.endswith("excludedRules"):
                lines.append(f"SET {key}={value or ''};")
    query = [f"\n{sql.strip().rstrip(';')}\n;\n"] if sql.strip() else []

    def formatted_plan() -> str:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            frame.explain(mode="formatted")
        return printed.getvalue()

    if ".connect." in type(df).__module__:
        missing = "-- Spark Connect shows neither the final plan nor partition sizes. Open the event log to get them."
        return "\n".join([*lines, missing, *query, formatted_plan()])

    execution = frame._jdf.queryExecution()
    if run:
        execution.toRdd().count()
    if "isFinalPlan=false" in execution.executedPlan().simpleString(10):
        lines.append("-- This DataFrame has not run: count(), show() and write run a different plan.")
        lines.append("-- Call collect() on it first, or pass run=True.")
    plan = formatted_plan()

    stages = {}
    pending = [execution.executedPlan()]
    while pending:
        node = pending.pop()
        kind = node.getClass().getSimpleName()
        for below in (node.children(), node.subqueries()):
            pending += [below.apply(index) for index in range(below.size())]
        if kind == "AdaptiveSparkPlanExec":
            pending.append(node.executedPlan())
        elif kind == "InMemoryTableScanExec":
            pending.append(node.relation().cachedPlan())
        elif kind.endswith("QueryStageExec"):
            pending.append(node.plan())
        if kind != "ShuffleQueryStageExec" or node.resultOption().get().isEmpty():
            continue
        plan_id, statistics = node.shuffle().id(), node.getRuntimeStatistics()
        fields = f"sizeInBytes={statistics.sizeInBytes()} rowCount={statistics.rowCount().get()}"
        if node.mapStats().isDefined():
            sizes = spark._jvm.java.util.Arrays.toString(node.mapStats().get().bytesByPartitionId())[1:-1].split(", ")
            runs = [(size, len(list(same))) for size, same in itertools.groupby(sizes)]
            fields += f" bytesByPartitionId=[{','.join(size if n == 1 else f'{size}*{n}' for size, n in runs)}]"
        if f"[plan_id={plan_id}]" in plan or f"[id=#{plan_id}]" in plan:
            stages[plan_id, node.id()] = f"-- stage {node.id()} [plan_id={plan_id}]: {fields}"

    # Only the logical plan shows the query's own hints and repartitions.
    logical = f"== Optimized Logical Plan ==\n{execution.optimizedPlan().toString()}"
    return "\n".join([*lines, *query, *(stages[name] for name in sorted(stages)), logical, plan])

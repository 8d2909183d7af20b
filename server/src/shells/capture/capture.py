def joinsight_capture(df: object = None, run: bool = False, sql: str = "") -> str:
    """The text of a Joinsight .plan file for the last query with a join: print(joinsight_capture()).

    Pass a DataFrame to get the query that ran it, and run=True to run it here without fetching its rows.
    With the query's text as sql, quick fixes can put hints in it.
    """
    import contextlib
    import io
    import itertools
    import re
    import time
    from typing import Any

    from pyspark.sql import SparkSession

    keys = """adaptive.enabled adaptive.nonEmptyPartitionRatioForBroadcastJoin adaptive.advisoryPartitionSizeInBytes
        adaptive.maxShuffledHashJoinLocalMapThreshold autoBroadcastJoinThreshold adaptive.autoBroadcastJoinThreshold
        adaptive.optimizer.excludedRules join.preferSortMergeJoin shuffledHashJoinFactor shuffle.partitions
        adaptive.coalescePartitions.initialPartitionNum maxBroadcastTableSize adaptive.skewJoin.enabled
        adaptive.skewJoin.skewedPartitionThresholdInBytes adaptive.skewJoin.skewedPartitionFactor
        adaptive.convertSortMergeJoinToShuffledHashJoin.enabled shuffle.spreadNullJoinKeys.enabled
        adaptive.convertSortMergeJoinToShuffledHashJoin.lookThroughOperators.enabled
        adaptive.convertSortMergeJoinToShuffledHashJoin.minWideningFactor
        adaptive.forceOptimizeSkewedJoin optimizer.disableHints adaptive.coalescePartitions.enabled
        sources.v2.bucketing.enabled sources.v2.bucketing.pushPartValues.enabled requireAllClusterKeysForCoPartition
        iceberg.planning.preserve-data-grouping"""
    a_join = r"(\w+Join|CartesianProduct)"
    not_the_users = r"(?m)^CommandResult|partitionValues#\d+, size#\d+L, modificationTime#"  # Or Delta's file list.
    keeps_rows = r"(Project|Sort|Window|Coalesce|AQEShuffleRead|CustomShuffleReader)$"
    reruns_input = r"Cartesian|Exchange range|BroadcastNestedLoopJoin \w+(, Full|Left, Left|Left, Exist|Right, Right)"
    part_of_write = r"Execute |Write|Append|Overwrite|Replace|(Sort|Project|Coalesce|Exchange)\n"

    frame: Any = df
    if df is None:
        spark: Any = SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()
    else:
        spark = frame.sparkSession if hasattr(type(df), "sparkSession") else frame.sql_ctx.sparkSession
    lines = [f"-- spark {spark.version}"]
    for key in [*(f"spark.sql.{key}" for key in keys.split()), "spark.driver.maxResultSize"]:
        with contextlib.suppress(Exception):  # This Spark does not have the setting.
            value = spark.conf.get(key)
            if value is not None or key.endswith("excludedRules"):
                lines.append(f"SET {key}={value or ''};")
    if sql.strip():
        lines.append(f"\n{sql.strip().rstrip(';')}\n;\n")

    try:
        store, context = spark._jsparkSession.sharedState().statusStore(), spark._jsc.sc()
        app, jvm, internal = context.statusStore(), spark._jvm, spark._jvm.org.apache.spark
    except Exception:
        lines.append("-- Spark Connect shows neither the final plan nor partition sizes, nor does a cluster that")
        lines.append("-- blocks py4j. Open the event log, or copy Details from the query's page in the Spark UI.")
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if df is not None:
                frame.explain(mode="formatted")
        return "\n".join([*lines, printed.getvalue()])

    def each(collection: Any) -> "list[Any]":
        iterator = collection.iterator()
        return [iterator.next() for _ in range(collection.size())]

    def explain(query: Any) -> str:
        return str(jvm.PythonSQLUtils.explainString(query, "formatted"))

    def graph_of(query: Any) -> Any:
        info = internal.sql.execution.SparkPlanInfo.fromSparkPlan(query.executedPlan())
        return internal.sql.execution.ui.SparkPlanGraph.apply(info)

    def operators(plan: str, columns: "set[str]") -> "list[str]":
        """The plan before AQE changed it, without the numbers that differ each time that it is planned."""
        plan = re.sub(r" \[codegen id : \d+]|(plan_id=|operator id: )\d+|(?<=id=)#\d+", "", plan)
        plan = re.sub(r"#\d+", lambda number: number[0] if number[0] in columns else "#", plan)
        tree = re.sub(r"(?ms)^([ :]*\+- == )(Final|Current) Plan.*?^\1Initial Plan", "", plan.split("\n\n")[0])
        details = dict(re.findall(r"(?m)^\((\d+)\) (?!InMemoryRelation).*((?:\n.+)*)", plan))
        named = re.findall(r"(?m)^[ :+*-]*(?!Adaptive)(\w.*?) \((\d+)\)", tree)
        return [name + details.get(number, "") for name, number in named]

    def latest_run_of(*queries: Any) -> Any:
        """Its plan is that of one of the queries, column ids included, with at most a write on top."""
        columns = set(re.findall(r"#\d+", queries[0].analyzed().toString()))
        wanted = [operators(explain(query), columns) for query in queries]
        for execution in reversed(executions):
            ran = operators(execution.physicalPlanDescription(), columns)
            for own in filter(None, wanted):
                if ran[-len(own) :] == own and all(re.match(part_of_write, above) for above in ran[: -len(own)]):
                    return execution

    def stage_lines(node: Any) -> "list[str]":
        kind, found = node.getClass().getSimpleName(), []
        below = each(node.children()) + each(node.subqueries())
        if kind == "AdaptiveSparkPlanExec":
            below.append(node.executedPlan())
        elif kind == "CommandResultExec":
            below.append(node.commandPhysicalPlan())
        elif kind == "InMemoryTableScanExec":
            below.append(node.relation().cachedPlan())
        elif kind.endswith("QueryStageExec"):
            below.append(node.plan())
        if kind == "ShuffleQueryStageExec" and node.resultOption().get().isDefined():
            plan_id, statistics = node.shuffle().id(), node.getRuntimeStatistics()
            fields = f"sizeInBytes={statistics.sizeInBytes()} rowCount={statistics.rowCount().get()}"
            if node.mapStats().isDefined():
                sizes = jvm.java.util.Arrays.toString(node.mapStats().get().bytesByPartitionId())[1:-1].split(", ")
                runs = [(size, len(list(same))) for size, same in itertools.groupby(sizes)]
                fields += f" bytesByPartitionId=[{','.join(size if n == 1 else f'{size}*{n}' for size, n in runs)}]"
            if f"[plan_id={plan_id}]" in plan or f"[id=#{plan_id}]" in plan:
                found.append(f"-- stage {node.id()} [plan_id={plan_id}]: {fields}")
        return found + [line for child in below for line in stage_lines(child)]

    def task_fields(stage: Any, stages: "list[Any]") -> "dict[str, Any]":
        quantiles = spark.sparkContext._gateway.new_array(jvm.double, 2)
        quantiles[0], quantiles[1] = 0.5, 1.0
        fields = dict(sparkStage=stage.stageId(), tasks=stage.numCompleteTasks(), spillBytes=stage.diskBytesSpilled())
        fields.update(taskMs=stage.executorRunTime(), queryTaskMs=sum(other.executorRunTime() for other in stages))
        for summary in each(app.taskSummary(stage.stageId(), 0, quantiles).toList()):
            fields["medianTaskMs"], fields["maxTaskMs"] = map(int, each(summary.executorRunTime()))
        return fields

    def join_lines(graph: Any, value_of: Any, stages: "list[Any]") -> "list[str]":
        nodes = {node.id(): node for node in each(graph.allNodes())}
        edges = [(edge.toId(), edge.fromId()) for edge in each(graph.edges())]
        blocks = [node for node in nodes.values() if node.name().startswith("WholeStageCodegen")]
        block_of = {node.id(): block.name() for block in blocks for node in each(block.nodes())}
        names = [block.name() for block in blocks]
        draw = internal.ui.scope.RDDOperationGraph.makeDotFile
        drawn = [(stage, draw(app.operationGraphForStage(stage.stageId()))) for stage in stages]

        def inputs(at: int) -> list[int]:
            return [child for parent, child in edges if parent == at and "Subquery" not in nodes[child].name()]

        def rows(at: int, is_rerun: bool) -> Any:
            """None if unknown. An operator that ran more than once has counted its rows each time."""
            for metric in each(nodes[at].metrics()):
                if metric.name() in ("number of output rows", "shuffle records written"):
                    count = value_of(metric.accumulatorId())
                    is_exact = not is_rerun or "Exchange" in nodes[at].name()
                    return int(str(count).replace(",", "")) if count and is_exact else None
            parts = [rows(child, is_rerun) for child in inputs(at)]
            return sum(parts) if re.match(f"Union|{keeps_rows}", nodes[at].name()) and None not in parts else None

        joins: dict[int, tuple[str, dict[str, Any]]] = {}

        def visit(at: int, is_rerun: bool, rows_above: Any) -> None:
            name, text = nodes[at].name(), nodes[at].desc()
            is_input_rerun = bool(re.match(reruns_input, text)) or (is_rerun and "Exchange" not in name)
            if re.match(a_join, name) and at not in joins and len(inputs(at)) == 2:
                left, right = (rows(side, is_input_rerun) for side in inputs(at))
                # Spark records no count of 0. Another engine may count under another name.
                is_empty = (left or right) and "number of output rows" in [m.name() for m in each(nodes[at].metrics())]
                out = rows_above if is_rerun else rows(at, False) or (0 if is_empty else None)
                fields = dict(rowsOut=out, leftRows=left, rightRows=right)
                ran_in = [stage for stage, picture in drawn if f'"{block_of.get(at)}"' in picture]
                if len(ran_in) == 1 and names.count(block_of.get(at)) == 1:
                    fields.update(task_fields(ran_in[0], stages))
                columns = re.findall(r"(?<!ExistenceJoin\(exists)(?<!=)#\d+", text)[:2]
                known = {field: value for field, value in fields.items() if value is not None}
                joins[at] = " ".join([name.split("(")[0], *columns]), known
            passed = rows(at, False) if name == "Exchange" else rows_above if re.match(keeps_rows, name) else None
            for child in inputs(at) if name != "EmptyRelation" else []:
                visit(child, is_input_rerun, passed)

        # Subqueries are printed after the main plan.
        for root in sorted(nodes.keys() - {child for _, child in edges if "Subquery" not in nodes[child].name()}):
            visit(root, False, None)
        measured = {label for label, fields in joins.values() if fields}
        return [
            " ".join([f"-- join {label}:", *(f"{field}={value}" for field, value in fields.items())])
            for label, fields in joins.values()
            if label in measured
        ]

    with contextlib.suppress(Exception):  # On a busy cluster it times out.
        context.listenerBus().waitUntilEmpty()
    executions, execution, plan, logical = each(store.executionsList()), None, "", ""
    if df is None:
        for execution in reversed(executions):
            text = execution.physicalPlanDescription()
            if re.search(rf"(?m)^[ :+*()\d-]*{a_join}", text) and not re.search(not_the_users, text):
                break
        else:
            return "-- Spark remembers no query with a join. Run one first, or open the event log."
    else:
        query = live = frame._jdf.queryExecution()
        is_command = live.executedPlan().nodeName() == "CommandResult"
        metrics = (metric.toString() for node in each(graph_of(live).allNodes()) for metric in each(node.metrics()))
        own_metric = next(metrics, None)
        execution = next((one for one in executions if own_metric and own_metric in one.metrics().toString()), None)
        if is_command:
            with contextlib.suppress(Exception):  # It is a command without a query.
                query = spark._jsparkSession.sessionState().executePlan(live.analyzed().query(), live.mode())
            execution = latest_run_of(query)
        elif execution or "isFinalPlan=true" in live.executedPlan().simpleString(10):
            plan = explain(live)
        elif run:
            query = live = frame.select("*")._jdf.queryExecution()  # A new plan, whose counters start at 0.
            live.toRdd().count()
            plan = explain(live)
            counters = internal.util.AccumulatorContext
            lines += join_lines(graph_of(live), lambda id: counters.get(id).get().value(), [])
        else:
            execution = latest_run_of(live, frame.groupBy().count()._jdf.queryExecution())
        if not execution and not plan:
            lines.append("-- This DataFrame has not run, or not in a plan that is known to be its own.")
            lines.append("-- For the last query with a join, call joinsight_capture(). To run this one, pass run=True.")
            plan = explain(live)
        # Only the logical plan shows the query's own hints and repartitions.
        logical = f"== Optimized Logical Plan ==\n{query.optimizedPlan().toString()}"

    if execution:
        number, deadline = execution.executionId(), time.time() + 5
        while (execution := store.execution(number).get()).metricValues() is None and time.time() < deadline:
            time.sleep(0.05)  # Spark adds up the metrics just after the query ends.
        plan, stages = plan or execution.physicalPlanDescription(), []
        lines.append(f"-- Query {number} in the Spark UI: {' '.join(str(execution.description()).split())[:100]}")
        try:
            failure = "".join(each(execution.errorMessage().toList())).strip().split("\n")[0][:500]
        except Exception:  # Before Spark 3.4.
            failure = "A job failed." if "FAILED" in execution.jobs().toString() else ""
        with contextlib.suppress(Exception):  # Spark has forgotten some of them.
            stages = [app.lastStageAttempt(stage) for stage in each(execution.stages())]
        if failure:
            lines.append(f"-- query failed: {failure}")
        elif execution.metricValues() is None or any(stage.attemptId() > 0 for stage in stages):
            lines.append("-- No rows are given: the query is still running, or a stage ran twice. Open the event log.")
        else:
            values = dict(re.findall(r"(\d+) -> ([\d,]+);", execution.metricValues().mkString("", ";", ";")))
            stages = [stage for stage in stages if stage.numCompleteTasks() > 0]
            lines += join_lines(store.planGraph(number), lambda id: values.get(str(id)), stages)
    if df is not None:
        lines += sorted(set(stage_lines(live.executedPlan())))
    return "\n".join([*lines, logical, plan])

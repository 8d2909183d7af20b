// The text of a Joinsight .plan file for the last query with a join: println(joinsightCapture()).
// Pass a DataFrame to get the query that ran it, and run = true to run it here without fetching its rows.
// With the query's text as sql, quick fixes can put hints in it.
def joinsightCapture(df: org.apache.spark.sql.Dataset[_] = null, run: Boolean = false, sql: String = ""): String = {
  import scala.util.Try
  val keys = """adaptive.enabled adaptive.nonEmptyPartitionRatioForBroadcastJoin adaptive.advisoryPartitionSizeInBytes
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
  val aJoin = """(\w+Join|CartesianProduct)"""
  val notTheUsers = """(?m)^CommandResult|partitionValues#\d+, size#\d+L, modificationTime#""".r // Or Delta's file list.
  val keepsRows = "(Project|Sort|Window|Coalesce|AQEShuffleRead|CustomShuffleReader)$"
  val rerunsInput = """Cartesian|Exchange range|BroadcastNestedLoopJoin \w+(, Full|Left, Left|Left, Exist|Right, Right)"""
  val partOfWrite = "Execute |Write|Append|Overwrite|Replace|(Sort|Project|Coalesce|Exchange)\n"
  val spark = if (df == null) org.apache.spark.sql.SparkSession.active else df.sparkSession
  val settings = (keys.split("\\s+").toList.map("spark.sql." + _) :+ "spark.driver.maxResultSize").flatMap { key =>
    val value = Try(Option(spark.conf.get(key))).toOption.flatten
    value.orElse(if (key.endsWith("excludedRules")) Some("") else None).map(known => s"SET $key=$known;")
  }
  val header = s"-- spark ${spark.version}" :: settings ++ (if (sql.trim.isEmpty) Nil else List("\n" + sql.trim.stripSuffix(";") + "\n;\n"))
  // Reflection, because Spark's planner classes are private in part, and absent from a Spark Connect client.
  def call(owner: Any, name: String, args: Any*): Any =
    owner.getClass.getMethods.find(method => method.getName == name && method.getParameterCount == args.size).get.invoke(owner, args.map(_.asInstanceOf[AnyRef]): _*)
  def get(from: Any, path: String*): Any = path.foldLeft(from)(call(_, _))
  def text(from: Any, path: String*): String = "" + get(from, path: _*)
  def long(from: Any, path: String*): Long = get(from, path: _*).asInstanceOf[Number].longValue
  def each(from: Any, path: String*): List[Any] = get(from, path :+ "toList": _*).asInstanceOf[List[Any]]
  def internal(name: String): Any = Class.forName("org.apache.spark." + name + "$").getField("MODULE$").get(null)
  def starts(pattern: String, text: String): Boolean = pattern.r.findPrefixOf(text).isDefined
  def explain(query: Any): String = "" + call(query, "explainString", internal("sql.execution.FormattedMode"))
  def graphOf(query: Any): Any = call(internal("sql.execution.ui.SparkPlanGraph"), "apply", call(internal("sql.execution.SparkPlanInfo"), "fromSparkPlan", get(query, "executedPlan")))
  lazy val store = get(spark, "sharedState", "statusStore")
  lazy val app = get(spark, "sparkContext", "statusStore")
  lazy val executions = { Try(get(spark, "sparkContext", "listenerBus", "waitUntilEmpty")); each(store, "executionsList") }
  // The plan before AQE changed it, without the numbers that differ each time that it is planned.
  def operators(printed: String, columns: Set[String]): List[String] = {
    val bare = printed.replaceAll(""" \[codegen id : \d+]|(plan_id=|operator id: )\d+|(?<=id=)#\d+""", "")
    val plan = """#\d+""".r.replaceAllIn(bare, number => if (columns(number.matched)) number.matched else "#")
    val tree = plan.split("\n\n")(0).replaceAll("""(?ms)^([ :]*\+- == )(Final|Current) Plan.*?^\1Initial Plan""", "")
    val details = """(?m)^\((\d+)\) (?!InMemoryRelation).*((?:\n.+)*)""".r.findAllMatchIn(plan).map(found => found.group(1) -> found.group(2)).toMap
    """(?m)^[ :+*-]*(?!Adaptive)(\w.*?) \((\d+)\)""".r.findAllMatchIn(tree).map(found => found.group(1) + details.getOrElse(found.group(2), "")).toList
  }
  // Its plan is that of one of the queries, column ids included, with at most a write on top.
  def latestRunOf(queries: Any*): Option[Any] = {
    val columns = """#\d+""".r.findAllIn(text(queries.head, "analyzed")).toSet
    val wanted = queries.map(query => operators(explain(query), columns)).filter(_.nonEmpty)
    executions.reverse.find { execution =>
      val ran = operators(text(execution, "physicalPlanDescription"), columns)
      wanted.exists(own => ran.endsWith(own) && ran.dropRight(own.size).forall(starts(partOfWrite, _)))
    }
  }
  def walk(node: Any): List[Any] = node :: (node.getClass.getSimpleName match {
    case "AdaptiveSparkPlanExec" => List(get(node, "executedPlan"))
    case "CommandResultExec" => List(get(node, "commandPhysicalPlan"))
    case "InMemoryTableScanExec" => List(get(node, "relation", "cachedPlan"))
    case kind if kind.endsWith("QueryStageExec") => List(get(node, "plan"))
    case _ => each(node, "children") ++ each(node, "subqueries")
  }).flatMap(walk)
  def runs(sizes: Array[Long]): String = {
    val firsts = sizes.indices.filter(at => at == 0 || sizes(at) != sizes(at - 1))
    firsts.zip(firsts.drop(1) :+ sizes.length).map { case (from, until) => sizes(from).toString + (if (until - from > 1) "*" + (until - from) else "") }.mkString(",")
  }
  def stageLines(query: Any, plan: String): List[String] = (for {
    node <- walk(get(query, "executedPlan")) if node.getClass.getSimpleName == "ShuffleQueryStageExec" && each(node, "resultOption", "get").nonEmpty
    planId = get(node, "shuffle", "id") if plan.contains(s"[plan_id=$planId]") || plan.contains(s"[id=#$planId]")
  } yield {
    val statistics = get(node, "getRuntimeStatistics")
    val sizes = each(node, "mapStats").map(stats => s" bytesByPartitionId=[${runs(get(stats, "bytesByPartitionId").asInstanceOf[Array[Long]])}]")
    s"-- stage ${get(node, "id")} [plan_id=$planId]: sizeInBytes=${get(statistics, "sizeInBytes")} rowCount=${get(statistics, "rowCount", "get")}${sizes.mkString}"
  }).distinct.sorted
  def taskFields(stage: Any, stages: List[Any]): List[(String, Long)] = {
    val own = List("sparkStage" -> "stageId", "tasks" -> "numCompleteTasks", "spillBytes" -> "diskBytesSpilled", "taskMs" -> "executorRunTime")
    val times = each(call(app, "taskSummary", get(stage, "stageId"), 0, Array(0.5, 1.0))).flatMap(each(_, "executorRunTime")).map(long(_))
    own.map { case (field, name) => field -> long(stage, name) } ++ List("queryTaskMs", "medianTaskMs", "maxTaskMs").zip(stages.map(long(_, "executorRunTime")).sum :: times)
  }
  def joinLines(graph: Any, valueOf: Long => Option[Any], stages: List[Any]): List[String] = {
    val nodes = each(graph, "allNodes").map(node => long(node, "id") -> node).toMap
    def name(at: Long): String = text(nodes(at), "name")
    val edges = each(graph, "edges").map(edge => long(edge, "toId") -> long(edge, "fromId")).filterNot(edge => name(edge._2).contains("Subquery"))
    def inputs(at: Long): List[Long] = edges.filter(_._1 == at).map(_._2)
    val blocks = nodes.keys.toList.filter(name(_).startsWith("WholeStageCodegen")).groupBy(name).values.collect { case List(only) => only }
    val blockOf = blocks.flatMap(block => each(nodes(block), "nodes").map(long(_, "id") -> name(block))).toMap
    val drawn = stages.map(stage => stage -> ("" + call(internal("ui.scope.RDDOperationGraph"), "makeDotFile", call(app, "operationGraphForStage", get(stage, "stageId")))))
    // An operator that ran more than once has counted its rows each time.
    def rows(at: Long, isRerun: Boolean): Option[Long] =
      each(nodes(at), "metrics").find(metric => Set("number of output rows", "shuffle records written")(text(metric, "name"))) match {
        case Some(metric) => valueOf(long(metric, "accumulatorId")).map(_.toString.replace(",", "").toLong).filter(_ > 0 && (!isRerun || name(at).contains("Exchange")))
        case None => Some(inputs(at).map(rows(_, isRerun))).filter(parts => starts("Union|" + keepsRows, name(at)) && !parts.contains(None)).map(_.flatten.sum)
      }
    val joins = scala.collection.mutable.LinkedHashMap[Long, (String, List[(String, Long)])]()
    def visit(at: Long, isRerun: Boolean, rowsAbove: Option[Long]): Unit = {
      val isInputRerun = starts(rerunsInput, text(nodes(at), "desc")) || (isRerun && !name(at).contains("Exchange"))
      if (starts(aJoin, name(at)) && !joins.contains(at) && inputs(at).size == 2) {
        val sides = inputs(at).map(rows(_, isInputRerun))
        // Spark records no count of 0. Another engine may count under another name.
        val isCounted = each(nodes(at), "metrics").exists(text(_, "name") == "number of output rows")
        val out = if (isRerun) rowsAbove else rows(at, false).orElse(sides.flatten.headOption.filter(_ => isCounted).map(_ => 0L))
        val counts = List("rowsOut", "leftRows", "rightRows").zip(out :: sides).collect { case (field, Some(count)) => field -> count }
        val ranIn = drawn.collect { case (stage, picture) if blockOf.get(at).exists(block => picture.contains("\"" + block + "\"")) => stage }
        val columns = """(?<!ExistenceJoin\(exists|=)#\d+""".r.findAllIn(text(nodes(at), "desc")).take(2).toList
        joins(at) = (name(at).takeWhile(_ != '(') :: columns).mkString(" ") -> (counts ++ (if (ranIn.size == 1) taskFields(ranIn.head, stages) else Nil))
      }
      val passed = if (name(at) == "Exchange") rows(at, false) else rowsAbove.filter(_ => starts(keepsRows, name(at)))
      if (name(at) != "EmptyRelation") inputs(at).foreach(visit(_, isInputRerun, passed))
    }
    // Subqueries are printed after the main plan.
    (nodes.keySet -- edges.map(_._2)).toList.sorted.foreach(visit(_, false, None))
    val measured = joins.values.filter(_._2.nonEmpty).map(_._1).toSet
    joins.values.toList.collect { case (label, fields) if measured(label) => s"-- join $label:" + fields.map { case (field, value) => s" $field=$value" }.mkString }
  }
  // The lines on what it measured, and its plan.
  def recorded(started: Any): (List[String], String) = {
    val (number, deadline) = (long(started, "executionId"), System.currentTimeMillis + 5000)
    def execution = get(call(store, "execution", number), "get")
    // Spark adds up the metrics just after the query ends.
    while (get(execution, "metricValues") == null && System.currentTimeMillis < deadline) Thread.sleep(50)
    val values = get(execution, "metricValues").asInstanceOf[Map[Long, String]]
    val failure = Try(each(execution, "errorMessage").mkString.trim.takeWhile(_ != '\n').take(500)).getOrElse(if (text(execution, "jobs").contains("FAILED")) "A job failed." else "")
    val stages = Try(each(execution, "stages").map(call(app, "lastStageAttempt", _))).getOrElse(Nil)
    val lines = if (failure.nonEmpty) List(s"-- query failed: $failure") else if (values == null || stages.exists(long(_, "attemptId") > 0)) {
      List("-- No rows are given: the query is still running, or a stage ran twice. Open the event log.")
    } else joinLines(call(store, "planGraph", number), values.get, stages.filter(long(_, "numCompleteTasks") > 0))
    (s"-- Query $number in the Spark UI: ${text(execution, "description").replaceAll("\\s+", " ").take(100)}" :: lines, text(execution, "physicalPlanDescription"))
  }
  def ofDataFrame(): List[String] = {
    val own = get(df, "queryExecution")
    val isCommand = text(own, "executedPlan", "nodeName") == "CommandResult"
    val ownMetric = each(graphOf(own), "allNodes").flatMap(each(_, "metrics")).headOption
    val ownRun = executions.find(execution => ownMetric.exists(each(execution, "metrics").contains))
    val hasRun = !isCommand && (ownRun.isDefined || text(own, "executedPlan").takeWhile(_ != '\n').contains("isFinalPlan=true"))
    val runsHere = run && !hasRun && !isCommand
    val live = if (runsHere) get(df.select("*"), "queryExecution") else own // A new plan's counters start at 0.
    val query = if (isCommand) Try(call(get(spark, "sessionState"), "executePlan", get(own, "analyzed", "query"), get(own, "mode"))).getOrElse(own) else live
    val notRun = List("-- This DataFrame has not run, or not in a plan that is known to be its own.",
      "-- For the last query with a join, call joinsightCapture(). To run this one, pass run = true.")
    val (lines, plan) = if (hasRun) (ownRun.toList.flatMap(recorded(_)._1), explain(live)) else if (runsHere) {
      get(live, "toRdd", "count")
      (joinLines(graphOf(live), id => each(call(internal("util.AccumulatorContext"), "get", id)).headOption.map(get(_, "value")), Nil), explain(live))
    } else (if (isCommand) latestRunOf(query) else latestRunOf(query, get(df.groupBy().count(), "queryExecution"))).map(recorded).getOrElse((notRun, explain(live)))
    // Only the logical plan shows the query's own hints and repartitions.
    header ++ lines ++ stageLines(live, plan) ++ List("== Optimized Logical Plan ==\n" + get(query, "optimizedPlan"), plan)
  }
  val lines = if (Try((store, app)).isFailure) {
    val printed = new java.io.ByteArrayOutputStream
    if (df != null) Console.withOut(new java.io.PrintStream(printed, true, "UTF-8"))(df.explain("formatted"))
    header ++ List("-- Spark Connect shows neither the final plan nor partition sizes.",
      "-- Open the event log, or copy Details from the query's page in the Spark UI.", printed.toString("UTF-8"))
  } else if (df != null) ofDataFrame() else executions.reverse.find { execution =>
    val plan = text(execution, "physicalPlanDescription")
    ("""(?m)^[ :+*()\d-]*""" + aJoin).r.findFirstIn(plan).isDefined && notTheUsers.findFirstIn(plan).isEmpty
  }.map(recorded) match {
    case Some((measured, plan)) => header ++ measured :+ plan
    case None => List("-- Spark remembers no query with a join. Run one first, or open the event log.")
  }
  lines.mkString("\n")
}

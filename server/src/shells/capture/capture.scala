// The text of a Joinsight .plan file for a DataFrame: println(joinsightCapture(df)).
// Call it after df.collect(), or pass run = true to run the query here without fetching its rows.
// With the query's text as sql, quick fixes can put hints in it.
def joinsightCapture(df: org.apache.spark.sql.Dataset[_], run: Boolean = false, sql: String = ""): String = {
  import scala.util.Try
  val keys = """adaptive.enabled adaptive.nonEmptyPartitionRatioForBroadcastJoin adaptive.advisoryPartitionSizeInBytes
    adaptive.maxShuffledHashJoinLocalMapThreshold autoBroadcastJoinThreshold adaptive.autoBroadcastJoinThreshold
    adaptive.optimizer.excludedRules join.preferSortMergeJoin shuffledHashJoinFactor shuffle.partitions
    adaptive.coalescePartitions.initialPartitionNum maxBroadcastTableSize adaptive.skewJoin.enabled
    adaptive.skewJoin.skewedPartitionThresholdInBytes adaptive.skewJoin.skewedPartitionFactor
    adaptive.forceOptimizeSkewedJoin optimizer.disableHints adaptive.coalescePartitions.enabled"""
  val settings = (keys.split("\\s+").toList.map("spark.sql." + _) :+ "spark.driver.maxResultSize").flatMap { key =>
    val value = Try(Option(df.sparkSession.conf.get(key))).toOption.flatten
    value.orElse(if (key.endsWith("excludedRules")) Some("") else None).map(known => s"SET $key=$known;")
  }
  val header = s"-- spark ${df.sparkSession.version}" :: settings
  val query = if (sql.trim.isEmpty) Nil else List("\n" + sql.trim.stripSuffix(";") + "\n;\n")
  def formattedPlan(): String = {
    val printed = new java.io.ByteArrayOutputStream
    Console.withOut(new java.io.PrintStream(printed, true, "UTF-8"))(df.explain("formatted"))
    printed.toString("UTF-8")
  }
  // Reflection, because Spark's planner classes are private in part, and absent from a Spark Connect client.
  def get(from: Any, path: String*): Any = path.foldLeft(from)((owner, name) => owner.getClass.getMethod(name).invoke(owner))
  def option(from: Any, path: String*): Option[Any] = get(from, path: _*).asInstanceOf[Option[Any]]
  def walk(node: Any): List[Any] = node :: (node.getClass.getSimpleName match {
    case "AdaptiveSparkPlanExec" => List(get(node, "executedPlan"))
    case "InMemoryTableScanExec" => List(get(node, "relation", "cachedPlan"))
    case kind if kind.endsWith("QueryStageExec") => List(get(node, "plan"))
    case _ => List("children", "subqueries").flatMap(name => get(node, name).asInstanceOf[Iterable[Any]])
  }).flatMap(walk)
  def runs(sizes: Array[Long]): String = {
    val starts = sizes.indices.filter(at => at == 0 || sizes(at) != sizes(at - 1))
    starts.zip(starts.drop(1) :+ sizes.length).map { case (from, until) => sizes(from).toString + (if (until - from > 1) "*" + (until - from) else "") }.mkString(",")
  }
  val lines = Try(get(df, "queryExecution")).toOption match {
    case None =>
      val missing = "-- Spark Connect shows neither the final plan nor partition sizes. Open the event log to get them."
      header ++ (missing :: query) :+ formattedPlan()
    case Some(execution) =>
      if (run) get(execution, "toRdd", "count")
      val root = get(execution, "executedPlan")
      val plan = formattedPlan()
      val notRun = if (!root.toString.takeWhile(_ != '\n').contains("isFinalPlan=false")) Nil else List(
        "-- This DataFrame has not run: count(), show() and write run a different plan.",
        "-- Call collect() on it first, or pass run = true.")
      val stages = for {
        node <- walk(root) if node.getClass.getSimpleName == "ShuffleQueryStageExec" && option(node, "resultOption", "get").isDefined
        planId = get(node, "shuffle", "id") if plan.contains(s"[plan_id=$planId]") || plan.contains(s"[id=#$planId]")
      } yield {
        val statistics = get(node, "getRuntimeStatistics")
        val sizes = option(node, "mapStats").map(stats => s" bytesByPartitionId=[${runs(get(stats, "bytesByPartitionId").asInstanceOf[Array[Long]])}]")
        s"-- stage ${get(node, "id")} [plan_id=$planId]: sizeInBytes=${get(statistics, "sizeInBytes")} rowCount=${option(statistics, "rowCount").get}${sizes.getOrElse("")}"
      }
      // Only the logical plan shows the query's own hints and repartitions.
      header ++ notRun ++ query ++ stages.distinct.sorted ++ List("== Optimized Logical Plan ==\n" + get(execution, "optimizedPlan"), plan)
  }
  lines.mkString("\n")
}

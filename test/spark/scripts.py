"""Runs a PySpark script inside the session at hand. The script leaves its frame in `result`."""

import hashlib
import runpy
import sys
from pathlib import Path
from typing import Any

from oracle import STRATEGIES, kind, walk
from pyspark.sql import SparkSession


def choice_of(join: Any) -> dict[str, str | None]:
    strategy = STRATEGIES[kind(join)]
    builds = strategy not in ("sort-merge", "cartesian")
    side = join.buildSide().toString().removeprefix("Build").lower() if builds else None
    return {"strategy": strategy, "buildSide": side}


def run_script(spark: SparkSession, path: str) -> dict[str, Any]:
    folder = Path(path).parent
    sys.path.insert(0, str(folder))
    try:
        df = runpy.run_path(path, {"LAKE": spark.conf.get("spark.sql.warehouse.dir")}, "__main__")["result"]
        rows = sorted(map(repr, df.collect()))
        execution = df._jdf.queryExecution()
        return {
            "spark": spark.version,
            "text": spark._jvm.PythonSQLUtils.explainString(execution, "formatted"),  # type: ignore[union-attr]
            "joins": [choice_of(node) for node in walk(execution.executedPlan()) if kind(node) in STRATEGIES],
            "rows": {"count": len(rows), "digest": hashlib.sha256("\n".join(rows).encode()).hexdigest()},
        }
    finally:
        # The next script must see neither this one's modules nor its caches.
        sys.path.remove(str(folder))
        for module in folder.glob("*.py"):
            sys.modules.pop(module.stem, None)
        spark.catalog.clearCache()

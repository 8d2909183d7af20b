"""Revenue by country, category and seller tier."""

import os

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

LAKE = os.environ["LAKE"]
spark = SparkSession.builder.appName("nightly-revenue").getOrCreate()

sales = spark.read.parquet(f"{LAKE}/sales")
products = spark.read.parquet(f"{LAKE}/products")
stores = spark.read.parquet(f"{LAKE}/stores")
sellers = spark.read.parquet(f"{LAKE}/sellers")
campaigns = spark.read.parquet(f"{LAKE}/campaigns")
days = spark.read.parquet(f"{LAKE}/days")

enriched = (
    sales.where(F.col("amount") > 0)
    .join(days, "day_id")
    .join(products, "product_id")
    .join(sellers, "seller_id")
    .join(stores, "store_id")
    .join(campaigns, "campaign_id", "left")
)

revenue = enriched.groupBy("month", "country", "category", "tier").agg(
    F.sum("amount").alias("revenue"),
    F.max("channel").alias("channel"),
    F.max("account").alias("last_account"),
)

spark.sparkContext.setJobDescription("write revenue")
revenue.write.mode("overwrite").parquet(f"{LAKE}/revenue")
spark.stop()

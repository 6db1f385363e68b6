"""Tables: typed Parquet files, passed by reference and computed by DuckDB. Other apps use `apps.tables.data`."""

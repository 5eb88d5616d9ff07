"""Tables as users save them: CSV in any dialect, and Parquet."""

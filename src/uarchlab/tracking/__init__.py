"""MLflow runs, model packaging and the registry. No other package imports MLflow."""

"""Run tables from any simulator: reading them, checking them, and each program's runs as matrices."""

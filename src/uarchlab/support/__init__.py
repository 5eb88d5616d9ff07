"""Files, tables, parallel work, progress and errors. Nothing here knows of processors."""

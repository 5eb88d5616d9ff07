"""Writing, versioning and hashing files."""

"""Tuning the compiler: build programs with many settings of its flags, and run each distinct binary."""

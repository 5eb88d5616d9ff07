"""From a method's scores to the answer for one design."""

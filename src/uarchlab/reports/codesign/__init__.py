"""The page of an exploration, and the plots of the co-design studies."""

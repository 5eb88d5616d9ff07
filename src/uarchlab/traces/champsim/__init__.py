"""The reader of ChampSim's output."""

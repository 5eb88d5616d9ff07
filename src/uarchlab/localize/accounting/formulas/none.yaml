advice: its counters are not those of gem5, ChampSim, perf or the built-in simulator

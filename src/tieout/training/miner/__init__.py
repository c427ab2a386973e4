"""Training of the shipped argument miner."""

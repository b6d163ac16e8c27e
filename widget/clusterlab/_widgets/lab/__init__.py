"""The consistency lab: its traits, and the snapshots behind them."""

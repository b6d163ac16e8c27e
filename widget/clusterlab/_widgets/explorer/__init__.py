"""The cluster explorer: its traits, and the snapshots and requests behind them."""

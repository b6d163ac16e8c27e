"""What is said about a run: findings, notices and suggestions."""

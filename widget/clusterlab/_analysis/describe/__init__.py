"""What is said about clusters and rows: cards, pages of rows, comparisons and colours."""

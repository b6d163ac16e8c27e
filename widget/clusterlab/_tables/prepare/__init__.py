"""From a snapshot to the matrix that is clustered, and the same for new rows."""

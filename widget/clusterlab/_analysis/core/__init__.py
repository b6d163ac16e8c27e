"""What all the rest stands on: the rows, the space they are clustered in, a clustering, and cached stages."""

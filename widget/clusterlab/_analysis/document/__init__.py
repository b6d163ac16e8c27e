"""What outlives the kernel: a session's document, generated code and the model."""

"""What the library does. Each operation takes a `Context` and returns typed results."""

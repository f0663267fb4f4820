"""Getting archives from a Kiwix catalog. Only the `get` command imports this, so the server opens no connection."""

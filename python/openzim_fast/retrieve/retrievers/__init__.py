"""The retrievers, one to a module. Each proposes pages of one archive for a query."""

"""All that is shaped by openzim-mcp: the JSON of its tools, and the tools of its first version."""

"""From results to Markdown, within a budget."""

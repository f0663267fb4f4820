"""The one pipeline that ranks passages for a question and pages for a search."""

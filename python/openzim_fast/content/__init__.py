"""What entries hold, and how it becomes HTML: kinds of site, PDFs and EPUBs."""

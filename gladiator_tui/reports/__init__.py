"""Self-contained HTML pages of plots and tables."""

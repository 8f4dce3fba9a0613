"""One file for each subcommand. They import heavy libraries only when they run, to keep `--help` quick."""

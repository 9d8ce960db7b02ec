"""How models and lexicons are kept in files."""

"""What a reviewer would correct, and what to read first."""

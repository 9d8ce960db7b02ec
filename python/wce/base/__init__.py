"""What every layer uses: options, threads and clusters, progress and extras."""

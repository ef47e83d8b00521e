"""What every layer uses: errors, progress, settings and array types."""

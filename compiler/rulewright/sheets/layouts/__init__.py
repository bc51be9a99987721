"""Each layout picks content and arranges it as one document."""

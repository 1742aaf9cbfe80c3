"""A run's folder: checkpoints, histories, logs and results."""

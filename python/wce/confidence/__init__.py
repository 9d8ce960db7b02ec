"""Word confidence: features, labels, training and scoring."""

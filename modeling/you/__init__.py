"""Finding and classifying "you" (Gupta, Purver and Jurafsky 2007)."""

"""Writing replies: the decoders, and the search, gate and evaluator that they share."""

"""One module for each checkpoint, with `train(run)` and `evaluate(run)`."""

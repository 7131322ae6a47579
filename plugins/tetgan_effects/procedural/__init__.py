"""Random layer styles: the training set. Whole batches are drawn at once, on any device."""

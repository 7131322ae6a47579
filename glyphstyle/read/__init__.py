"""Users' files in, tensors out."""

"""What learned engines share: the device, the training loop, layers and losses."""

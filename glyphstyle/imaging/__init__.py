"""Picture operations that the host and the engines share."""

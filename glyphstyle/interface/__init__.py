"""All that a plugin must know. `hooks` imports no torch; the other modules do."""

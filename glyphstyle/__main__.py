"""`python -m glyphstyle`."""

from glyphstyle.cli.main import main

main()

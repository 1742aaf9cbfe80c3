"""What a signal may show, and when: from its own program to the lamps."""

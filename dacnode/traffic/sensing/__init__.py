"""What a signal knows of the people around it."""

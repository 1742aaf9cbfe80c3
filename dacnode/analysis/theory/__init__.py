"""What the papers predict for a topology, before it runs. Equation numbers are the first one's."""

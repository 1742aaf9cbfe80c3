"""How good a policy is: by rolling it out, or from a log."""

"""One module per command, imported only when it is called so that a node stays small."""

"""How the nodes of an open fleet find each other, admit each other and choose their links."""

"""A run as one HTML page, with figures drawn as SVG. It needs nothing but numpy."""

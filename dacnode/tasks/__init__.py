"""Where steps come from: tables, the highway, Gymnasium and logs."""

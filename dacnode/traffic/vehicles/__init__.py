"""`dacnode sumo --learners vehicles`: each equipped vehicle is a node that chooses its route."""

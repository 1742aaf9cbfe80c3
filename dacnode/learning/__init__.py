"""Features, the policy and the update rule. Knows nothing of tasks or networks."""

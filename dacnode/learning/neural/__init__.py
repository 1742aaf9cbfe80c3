"""The neural learner: a small actor and an action-value critic, trained from a replay memory."""

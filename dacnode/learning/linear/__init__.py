"""The paper's learner: a Gibbs policy and a GTD(1) critic, both linear in their features."""

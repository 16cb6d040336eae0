"""The walk-through: set-up, then one trial after another."""

"""Pure masking: secrets, and what gives an author away."""

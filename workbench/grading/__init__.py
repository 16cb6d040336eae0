"""Pure judgement: gold, response and evidence give checks."""

"""From a sentence or filters to ranked listings."""

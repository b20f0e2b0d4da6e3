"""Whether a cell is a gap."""

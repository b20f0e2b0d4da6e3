"""The analyses of Kapatsinski (2010)."""

"""ELAN's `.eaf`, and its tab-delimited export. Both become tiers, which are then read alike."""

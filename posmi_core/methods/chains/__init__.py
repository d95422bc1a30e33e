"""Sums and maxima over all the tag sequences of a sentence, for every sequence model."""

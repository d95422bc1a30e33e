"""The classic methods that mutual information is compared with, a module each."""

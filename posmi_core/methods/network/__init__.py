"""The network of Stratos (2019), trained under any of the three objectives."""

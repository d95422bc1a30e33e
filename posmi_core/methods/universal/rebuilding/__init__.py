"""Training the weights of `universal` on a folder of treebanks."""

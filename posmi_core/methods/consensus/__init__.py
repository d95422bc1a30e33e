"""Many small members each maximise the variational bound, and their consensus is clustered."""

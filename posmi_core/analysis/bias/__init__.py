"""How far the mean of minibatch gradients is from the whole corpus's gradient."""

"""Where an annotation disagrees with itself: in its tags, morphemes, glosses or answers."""

"""A conductor: the paths of the palms, and a figure that cameras see follow them."""

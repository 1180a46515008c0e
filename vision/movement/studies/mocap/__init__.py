"""Motion capture files, and how well movement measured in a video agrees with them."""

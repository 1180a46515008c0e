"""From bars and beats to measures, feedback and the score."""

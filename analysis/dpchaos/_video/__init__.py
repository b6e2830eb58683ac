"""Writing films: the encoders, and the animation of single pendulums."""

"""What the user feels, what the persona feels, and how much of it shows."""

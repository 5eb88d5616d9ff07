"""A DVC project for a user's own data, whose stages run from the installed package."""

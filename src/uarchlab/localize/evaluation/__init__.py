"""A localizer's accuracy and cost on labelled designs."""
